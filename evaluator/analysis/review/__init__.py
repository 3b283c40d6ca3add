"""What `analyze` and `compare` find in finished runs."""
