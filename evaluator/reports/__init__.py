"""A run as JUnit, Markdown, HTML, PDF and console text. Only `folder` writes files."""
