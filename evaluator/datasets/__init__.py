"""From documentation to questions, to the answers of each model, to their similarity."""
