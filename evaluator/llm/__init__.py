"""Calling a language model: for the judge, for simulated users and for writing questions."""
