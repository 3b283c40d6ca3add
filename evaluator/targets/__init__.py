"""Reaching a bot, over HTTP or through a browser."""
