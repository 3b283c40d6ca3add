"""Scores from DeepEval's metrics, decided by the spec's judge model."""
