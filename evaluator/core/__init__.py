"""Plain data, errors and text helpers that every other package shares."""
