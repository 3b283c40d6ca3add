"""Reading the logs and settings of other tools."""
