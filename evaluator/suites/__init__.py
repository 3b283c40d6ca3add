"""The one form of a case. Fixtures and scenarios both become a list of steps here."""
