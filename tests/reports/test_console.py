"""The summary in the terminal."""

from evaluator.reports.console import make_console, print_summary


def printed(analysis):
    with (console := make_console()).capture() as output:
        print_summary(console, analysis)
    return "\n".join(line.rstrip() for line in output.get().splitlines())


def test_the_summary(pull_request, snapshot):
    assert printed(pull_request) == snapshot


def test_a_cause_is_told_once_and_its_further_cases_are_counted(answered):
    output = printed(answered(*["no"] * 13))
    assert output.count("✗") == output.count("does not mention") == 1
    assert "and 7 more" in output


def test_reasons_from_several_turns_name_their_turns(answered):
    assert "Turn 2, contains_all" in printed(answered("no", turns=2))
