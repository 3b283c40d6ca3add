"""Planning a run, playing its cases and keeping its log."""
