"""Servers, stand-ins and helpers that the tests share."""
