"""The one comment that a spec keeps on a pull request."""

from evaluator.core.text import digest
from evaluator.github.api import Rest

MAX_PAGES = 100
WORKFLOW_LOGIN = "github-actions[bot]"


def post_or_update(rest: Rest, pull_request: int, key: str, text: str) -> None:
    marker = f"<!-- chatbot-evaluator:{digest(key)} -->"
    body = {"body": f"{marker}\n{text}"}
    path = f"/issues/{pull_request}/comments"
    marked = [
        one
        for page in rest.pages(path, MAX_PAGES)
        for one in page
        if (one.get("body") or "").startswith(marker)
    ]
    # Anyone can paste the marker, so the author must match too.
    login = (rest.login() or WORKFLOW_LOGIN) if marked else None
    if ours := [comment for comment in marked if (comment.get("user") or {}).get("login") == login]:
        rest.request("PATCH", f"/issues/comments/{ours[-1]['id']}", json=body)
    else:
        rest.request("POST", path, json=body)
