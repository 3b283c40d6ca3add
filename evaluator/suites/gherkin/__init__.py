"""Gherkin suites: from feature files to cases. behave parses them."""
