"""What `analyze` and `compare` add to the `Analysis` of each run."""
