"""`import`: from conversations and other tools' tests to a file of cases."""
