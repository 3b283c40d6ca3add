"""What `init` works out and writes."""
