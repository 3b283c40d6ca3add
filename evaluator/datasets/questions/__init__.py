"""From a folder of documentation to a file of questions."""
