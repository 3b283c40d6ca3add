"""A bot behind a plain WebSocket."""
