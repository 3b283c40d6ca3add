"""Reaching a bot, over HTTP, through a browser or as a Python function."""
