"""What a run log means. Nothing here does I/O."""
