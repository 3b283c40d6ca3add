"""The summary in the terminal."""

from evaluator.reports.console import make_console, print_summary


def printed(analysis):
    with (console := make_console()).capture() as output:
        print_summary(console, analysis)
    return "\n".join(line.rstrip() for line in output.get().splitlines())


def test_the_summary(pull_request, snapshot):
    assert printed(pull_request) == snapshot


def test_only_ten_failures_are_shown_and_the_rest_counted(answered):
    output = printed(answered(*["no"] * 13))
    assert output.count("✗") == 10
    assert "and 3 more" in output
