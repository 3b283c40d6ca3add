"""Files in: the YAML spec and the fixture readers."""
