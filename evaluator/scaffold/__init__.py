"""`init`: from a URL, a curl command or the EEA tests' settings to a project's first files."""
