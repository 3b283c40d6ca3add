"""The kinds of target: a bot behind an HTTP endpoint, a chat page or a Python function."""
