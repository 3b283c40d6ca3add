"""Scores from small models that run on this machine's CPU."""
