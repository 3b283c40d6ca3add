"""An answer's visible text, and its sentences, words and quantities. Nothing here needs a model."""
