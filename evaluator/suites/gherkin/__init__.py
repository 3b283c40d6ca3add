"""Gherkin suites, executed by behave."""
