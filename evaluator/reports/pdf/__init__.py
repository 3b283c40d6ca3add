"""The PDFs: a run's report, and those of `analyze` and `compare`."""
