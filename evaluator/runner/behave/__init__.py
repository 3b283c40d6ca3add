"""Running the scenarios that need behave, because they use a project's own steps or hooks."""
