"""`summary` says what a run's reports hold, as `blocks`. Each format has one renderer for these blocks."""
