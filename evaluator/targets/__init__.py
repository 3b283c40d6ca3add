"""Reaching a bot, over HTTP, through a browser or as a Python function."""

from evaluator.core.extras import import_without

# Its own command line, which it would load because we have click and rich.
import_without("httpx", "httpx._main")
