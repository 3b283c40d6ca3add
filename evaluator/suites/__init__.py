"""Files in, cases out. Fixtures and scenarios both become a list of steps."""
