"""The reports of `analyze` and `compare`: what they say, and the console's form of it."""
