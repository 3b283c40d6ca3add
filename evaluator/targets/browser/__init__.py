"""A bot behind a chat page. `config` and `steps` can be imported without Playwright."""
