"""What a spec keeps up to date on GitHub: one comment on each pull request, and one issue about drift."""

import contextlib
import re

from evaluator.core.text import digest, one_line
from evaluator.github.api import GitHubError, RestApi, retry_upsert
from evaluator.github.job import Job, Json, dig

# A comment's second line says which run wrote it.
_STAMP = re.compile(r"<!-- run:([0-9]+) commit:(\w+)( relayed)? -->")
_ISSUE_FOOTER = "Each scheduled run updates this issue, and closes it once the bot has recovered."


def upsert_comment(api: RestApi, job: Job, key: str, text: str, *, relayed: bool) -> None:
    """`relayed` means that a second workflow posts for the run, under `mode: comment`."""
    marker = f"<!-- chatbot-evaluator:{digest(key)} -->"
    stamp = f"<!-- run:{job.run_id} commit:{job.origin.commit}{' relayed' if relayed else ''} -->"
    body = {"body": f"{marker}\n{stamp}\n{text}"}
    path = f"/issues/{job.origin.pull_request}/comments"

    def upsert() -> None:
        ours = [comment for comment in api.paginate(path) if api.is_own_post(comment, marker)]
        if not ours:
            api.request("POST", path, json=body)
        elif _may_replace(api, job, ours[-1], relayed):
            api.request("PATCH", f"/issues/comments/{ours[-1]['id']}", json=body)
            # Two runs that post at the same moment both create a comment.
            for duplicate in ours[:-1]:
                with contextlib.suppress(GitHubError):
                    api.request("DELETE", f"/issues/comments/{duplicate['id']}")

    retry_upsert(upsert)


def _may_replace(api: RestApi, job: Job, comment: Json, relayed: bool) -> bool:
    """Not if the comment is about a newer commit, as it can be when this run is slow or a re-run."""
    stamp = _STAMP.match(comment["body"].partition("\n")[2])
    if not stamp:
        return True
    run_id, commit, was_relayed = stamp.groups()
    if commit == job.origin.commit:
        # A comment that the run posted itself may say more than the relayed one.
        return not (relayed and run_id == job.run_id and not was_relayed)
    head = None
    with contextlib.suppress(GitHubError):
        head = dig(api.request("GET", f"/pulls/{job.origin.pull_request}").json(), "head", "sha")
    if head in {commit, job.origin.commit}:
        return bool(head == job.origin.commit)
    # Run ids grow, and a re-run keeps its id.
    return int(run_id) <= int(job.run_id or 0)


def find_pull_request(api: RestApi, run: Json) -> Json | None:
    """The open pull request whose latest commit the workflow run tested. A fork's run does not name it."""
    if run.get("event") != "pull_request":
        return None
    branch = f"{dig(run, 'head_repository', 'owner', 'login')}:{run.get('head_branch')}"
    tested = run["head_sha"], dig(run, "head_repository", "id")
    for pull in api.paginate("/pulls", state="open", head=branch):
        if (pull["head"]["sha"], dig(pull, "head", "repo", "id")) == tested:
            return pull
    return None


def update_drift_issue(api: RestApi, key: object, name: str, text: str, *, recovered: bool) -> None:
    """Open or update the issue, or close it if the bot has `recovered`."""
    # A label would be easier to find, but some tokens cannot set one.
    marker = f"<!-- chatbot-evaluator:drift:{digest(key)} -->"
    body = f"{marker}\n{text}\n{_ISSUE_FOOTER}\n"

    def upsert() -> None:
        if path := _open_issue_path(api, marker):
            api.request("PATCH", path, json={"body": body})
        else:
            title = f"{one_line(name, 150)}: the drift check found a problem"
            api.request("POST", "/issues", json={"title": title, "body": body})

    if not recovered:
        retry_upsert(upsert)
    elif path := _open_issue_path(api, marker):
        # The issue keeps its description of the problem, and the good run becomes a comment.
        api.request("PATCH", path, json={"state": "closed", "state_reason": "completed"})
        api.request("POST", f"{path}/comments", json={"body": f"The bot has recovered.\n\n{text}"})


def _open_issue_path(api: RestApi, marker: str) -> str | None:
    for issue in api.paginate("/issues", state="open"):
        # GitHub lists pull requests among the issues.
        if "pull_request" not in issue and api.is_own_post(issue, marker):
            return f"/issues/{issue['number']}"
    return None
