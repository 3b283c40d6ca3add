"""The `accept` command: editing the expectations of cases so that they fit the answers of a run."""
