"""The run log: its events, and writing and reading it."""
