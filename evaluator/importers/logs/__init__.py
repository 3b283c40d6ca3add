"""Reading conversations from logs, and tests from other tools, for `import`."""
