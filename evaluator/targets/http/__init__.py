"""A bot behind an HTTP endpoint."""
