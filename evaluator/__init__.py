"""Tells whether a change made a chatbot worse."""

__version__ = "0.1.0"
