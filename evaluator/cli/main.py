"""Commands and their flags. Everything else is imported on use, so that --help is instant."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from click.decorators import FC

from evaluator import __version__
from evaluator.core.errors import Exit
from evaluator.core.process import exit_process, set_up_process

_PATH = click.Path(path_type=Path)
_POSITIVE = click.IntRange(min=1)

_spec_argument = click.argument("spec", required=False, type=_PATH)
_spec_option = click.option(
    "-c", "--config", type=_PATH, metavar="SPEC", help="Another way to name the spec."
)
_output_option = click.option(
    "-o", "--output", type=_PATH, metavar="DIR", help="Where to write. Default: a new folder in reports/."
)
_suite_option = click.option("--suite", metavar="NAME", help="Ask this suite's bot, not the spec's `target`.")
_file_option = click.option(
    "--file-name", default="questions", metavar="NAME", help="The CSV or XLSX file. Default: questions.csv."
)
_baseline_option = click.option(
    "--baseline", type=_PATH, metavar="RUN", help="An earlier run: its folder, results.jsonl or zip."
)
_labels_option = click.option(
    "--labels", type=_PATH, metavar="FILE", help="Default: chatbot-eval.labels.yml, named after the spec."
)
_llm_option = click.option("--llm", is_flag=True, help="Add a narrative that the judge writes.")
_json_option = click.option("--json", "as_json", is_flag=True, help="Print the JSON in place of the text.")
_color_option = click.option("--color", is_flag=True, help="Use colour even outside a terminal.")


def _known_encoding(context: click.Context, option: click.Parameter, name: str) -> str:
    from evaluator.core.files import known_encoding

    try:
        return known_encoding(name)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


_encoding_option = click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    callback=_known_encoding,
    help="How to read text files. Default: utf-8.",
)


def _config_option(purpose: str) -> Callable[[FC], FC]:
    """For a command that can do without a spec."""
    return click.option("-c", "--config", "spec", type=_PATH, metavar="SPEC", help=purpose)


def _spec(spec: Path | None, config: Path | None) -> Path:
    if spec and config and spec != config:
        raise click.UsageError("The spec is named twice. Give either SPEC or -c.")
    return spec or config or Path()


def _exit_code(command: Callable[..., Exit], *arguments: Any, **flags: Any) -> Exit:
    from evaluator.cli.guard import exit_code_of

    return exit_code_of(lambda redact: command(redact, *arguments, **flags))


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="chatbot-eval")
def main() -> None:
    """Tell whether a change made your chatbot worse.

    \b
    Exit codes:
      0  passed
      1  a threshold was missed, a critical case failed, or the bot regressed under `regression: fail`
      2  bad spec, file or usage; nothing was sent to the bot
      3  could not evaluate
    """
    set_up_process()


class _Init(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """The options after an unquoted `curl` belong to curl."""
        start = next((index for index, word in enumerate(args) if word in {"curl", "curl.exe"}), None)
        if start is not None and "--" not in args[:start]:
            args = [*args[:start], "--", *args[start:]]
        return super().parse_args(ctx, args)


@main.command(cls=_Init)
@click.argument("source", nargs=-1, metavar="SOURCE")
@click.option(
    "--dir",
    "folder",
    type=_PATH,
    default=".",
    metavar="DIR",
    help="Where to write. Default: the working directory.",
)
@click.option(
    "-H", "--header", "headers", multiple=True, metavar="'NAME: VALUE'", help="Send this header too."
)
@click.option("--model", metavar="NAME", help="The model, for an API that needs one.")
@click.option(
    "--question",
    metavar="TEXT",
    callback=lambda ctx, param, text: (text or "").strip() or None,
    help="What to ask. Default: the command's question, or a greeting.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0, 3600, min_open=True),
    default=60,
    metavar="SECONDS",
    help="How long to wait for each answer. Default: 60.",
)
@_encoding_option
def init(source: tuple[str, ...], **flags: Any) -> None:
    """Try the bot, and write a spec, a first feature and a workflow.

    SOURCE is the URL of an endpoint or a chat page, a curl command, or a file that holds such a command or
    the config.json of the EEA chatbot tests. Without it, or with -, it is read from stdin. A curl command
    is never run, and needs no quotes if it comes last. No file is overwritten.
    """
    from evaluator.cli.commands import init_command

    sys.exit(_exit_code(init_command, source, **flags))


@main.command()
@_spec_argument
@_spec_option
@_output_option
@_baseline_option
@click.option("-m", "--tags", multiple=True, metavar="TAGS", help="Run `a,b` (either tag) or `a and not b`.")
@click.option(
    "--suite", "suites", multiple=True, metavar="NAME", help="Run this suite only. May be repeated."
)
@click.option(
    "--case",
    "cases",
    multiple=True,
    metavar="ID",
    help="Run this id, suite/id or glob only. May be repeated.",
)
@click.option("--failed", type=_PATH, metavar="RUN", help="Run only the cases that did not pass in that run.")
@click.option("--limit", type=_POSITIVE, metavar="N", help="Run the first N cases of each fixture suite.")
@click.option("--repeat", type=_POSITIVE, metavar="N", help="Ask each case N times.")
@click.option("--concurrency", type=_POSITIVE, metavar="N", help="Run N cases at once.")
@click.option("--shard", metavar="I/N", help="Run the Ith of N parts, and leave the verdict to `merge`.")
@click.option("--warm-up", is_flag=True, help="Ask each case until it has the history that the gate needs.")
@click.option(
    "--resume", is_flag=True, help="Finish the run in DIR, without asking its finished cases again."
)
@click.option("--replay", type=_PATH, metavar="RUN", help="Score that run's answers again, without the bot.")
@click.option("--headed", is_flag=True, help="Show the browser.")
@_color_option
def run(spec: Path | None, config: Path | None, tags: tuple[str, ...], color: bool, **flags: Any) -> None:
    """Run the suites of SPEC (default: chatbot-eval.yml) and write the reports."""
    from evaluator.cli.commands import run_command
    from evaluator.pipeline import RunOptions

    options = RunOptions(_spec(spec, config), tags=",".join(tags) or None, **flags)
    exit_process(_exit_code(run_command, options, color=color))


@main.command()
@click.argument("path", type=_PATH, metavar="RUN")
@click.argument("names", nargs=-1, metavar="[CASE...]")
@_config_option("The spec whose cases are edited. Default: chatbot-eval.yml.")
@click.option("-y", "--yes", is_flag=True, help="Do not ask before editing.")
def accept(**flags: Any) -> None:
    """Edit the expectations that RUN newly failed, so that they fit its answers.

    It shows the diff and asks first. CASE is an id, suite/id or a glob. A prohibition is never loosened, and
    an error, a refusal or a value that varies between tries is never accepted.
    """
    from evaluator.accept.command import accept as accept_answers

    sys.exit(_exit_code(accept_answers, **flags))


@main.command()
@click.argument("runs", nargs=-1, required=True, type=_PATH, metavar="RUN...")
@_config_option("Use this spec to ask new failures again.")
@_output_option
@_baseline_option
@_color_option
def merge(runs: tuple[Path, ...], color: bool, **flags: Any) -> None:
    """Join the runs of all shards into one, with one verdict and one set of reports."""
    from evaluator.cli.commands import merge_command
    from evaluator.pipeline import RunOptions

    exit_process(_exit_code(merge_command, runs, RunOptions(**flags), color=color))


@main.command()
@click.argument("path", type=_PATH, metavar="RUN")
@click.option("--failures", is_flag=True, help="Show the failures, by category and one by one.")
@click.option("--steps", is_flag=True, help="Show every step.")
@click.option("--by-marker", is_flag=True, help="Show the results by suite and tag.")
@click.option("--performance", is_flag=True, help="Show the timings.")
@click.option("--insights", is_flag=True, help="Show the patterns that stand out.")
@click.option("--all", "everything", is_flag=True, help="Show all of the above.")
@_baseline_option
@_llm_option
@_config_option("The spec whose judge and PDF style are used.")
@_output_option
@_json_option
@_color_option
def analyze(path: Path, baseline: Path | None, everything: bool, **flags: Any) -> None:
    """Explain one run, and write analysis.json and analysis.pdf.

    RUN is a run's folder, results.jsonl or zip, or a log of the EEA chatbot tests.
    """
    from evaluator.cli.review import ReviewFlags, analyze_command

    names = "failures", "steps", "by_marker", "performance", "insights"
    sections = [name for name in names if flags.pop(name) or everything]
    sys.exit(analyze_command(path, baseline, sections, ReviewFlags(**flags)))


@main.command()
@click.argument("runs", nargs=-1, required=True, type=_PATH, metavar="RUN RUN...")
@_llm_option
@_config_option("The spec whose judge and PDF style are used.")
@_output_option
@_json_option
@_color_option
def compare(runs: tuple[Path, ...], **flags: Any) -> None:
    """Compare runs, given oldest first, and write comparison.json and comparison.pdf."""
    from evaluator.cli.review import ReviewFlags, compare_command

    sys.exit(compare_command(runs, ReviewFlags(**flags)))


@main.command()
@_spec_argument
@_spec_option
@click.option("--single", metavar="TEXT", help="Ask this one question, and print the answer.")
@_suite_option
@click.option("--field", "fields", multiple=True, metavar="NAME=VALUE", help="Fill the request's {{NAME}}.")
@click.option("--headed", is_flag=True, help="Show the browser.")
def chat(spec: Path | None, config: Path | None, **flags: Any) -> None:
    """Talk to the bot of SPEC. /save makes a scenario of the conversation."""
    from evaluator.cli.chat import chat as talk

    sys.exit(_exit_code(talk, _spec(spec, config), **flags))


@main.command("import")
@click.argument("files", nargs=-1, required=True, type=_PATH, metavar="FILE...")
@click.option(
    "-o", "--output", required=True, type=_PATH, metavar="CASES", help="The file to write or add to."
)
@click.option("--limit", type=_POSITIVE, metavar="N", help="Keep N cases, on as many topics as possible.")
@click.option(
    "--keep", multiple=True, metavar="DETAIL", help="Your company's own address, @domain or phone number."
)
@_encoding_option
def import_(**flags: Any) -> None:
    """Make cases of conversations from production, or of another tool's tests.

    FILE is JSONL of messages, a table of questions, an export of Langfuse or LangSmith, OpenTelemetry's GenAI
    spans, promptfoo's tests or DeepEval's goldens. CASES ends in .yml, .jsonl, .csv or .xlsx. Cases that it
    has already stay as they are.
    """
    from evaluator.datasets.importing.command import import_cases

    exit_process(_exit_code(import_cases, **flags))


@main.command()
@click.argument("docs", type=_PATH)
@_config_option("The spec whose judge writes them.")
@click.option(
    "--file-name", default="questions", metavar="NAME", help="Where to write. Default: questions.csv."
)
@click.option("--force", is_flag=True, help="Update the file. Rows whose section has not changed are kept.")
@click.option("--roles", is_flag=True, help="Take each sub-folder of DOCS for a user's role.")
@click.option("--count", type=_POSITIVE, metavar="N", help="At most N questions, spread over the docs.")
@click.option(
    "--per-section", type=_POSITIVE, default=2, metavar="N", help="At most N for each section. Default: 2."
)
@click.option(
    "--unanswerable",
    type=click.IntRange(min=0),
    default=0,
    metavar="N",
    help="Add N questions that the docs cannot answer, and that the bot should decline.",
)
@_encoding_option
def questions(**flags: Any) -> None:
    """Write a fixture suite of questions from the Markdown in DOCS."""
    from evaluator.datasets.questions.command import write_questions

    exit_process(_exit_code(write_questions, **flags))


@main.command()
@_spec_argument
@_spec_option
@click.option(
    "--model", required=True, metavar="NAME", help="The model, as {{model}} and as the column's name."
)
@_file_option
@_encoding_option
@click.option("--force", is_flag=True, help="Replace the answers that the column already has.")
@click.option("--column", metavar="NAME", help="Another name for the column.")
@_suite_option
@click.option("--concurrency", type=_POSITIVE, metavar="N", help="Ask N questions at once.")
def collect(spec: Path | None, config: Path | None, **flags: Any) -> None:
    """Ask the bot of SPEC every question of a file, and add its answers as a column."""
    from evaluator.datasets.collect import collect as collect_answers

    exit_process(_exit_code(collect_answers, _spec(spec, config), **flags))


@main.command()
@click.option(
    "--judge-model", required=True, metavar="NAME", help="The column that the others are compared with."
)
@click.option("--model", "models", multiple=True, metavar="NAME", help="Only this column. May be repeated.")
@_file_option
@_encoding_option
@click.option("--threshold", metavar="COSINE", help="Fail if a model's mean is lower.")
@click.option("--embedding", metavar="MODEL", help="The sentence-transformers model, or its folder.")
@_config_option("The spec whose models and PDF style are used.")
@_output_option
@_color_option
def similarity(**flags: Any) -> None:
    """Compare the models' columns that `collect` filled, and write similarity.json and similarity.pdf."""
    from evaluator.datasets.similarity.command import compare_models

    sys.exit(_exit_code(compare_models, **flags))


@main.command()
@click.argument("path", type=_PATH, metavar="RUN")
@click.argument("case", required=False)
@click.option("--right", is_flag=True, help="CASE's answer should pass. Asks nothing.")
@click.option("--wrong", is_flag=True, help="CASE's answer should fail. Asks nothing.")
@click.option("--check", metavar="NAME", help="Only this scored check, or the fact or rubric with this text.")
@click.option("--turn", type=_POSITIVE, metavar="N", help="Only the Nth answer of a conversation.")
@_config_option("The spec beside which the labels are kept.")
@_labels_option
def label(right: bool, wrong: bool, **flags: Any) -> None:
    """Say whether the answers of RUN are right or wrong, for `calibrate`.

    It shows each answer without its score, asks about each scored check, and saves as it goes. CASE is an
    id or suite/id.
    """
    from evaluator.labels.labelling import label_answers

    if right and wrong:
        raise click.UsageError("Give either --right or --wrong.")
    if (right or wrong) and not flags["case"]:
        raise click.UsageError("--right and --wrong need a CASE. Name it after RUN.")
    sys.exit(_exit_code(label_answers, verdict="right" if right else "wrong" if wrong else None, **flags))


@main.command()
@_spec_argument
@_spec_option
@_labels_option
def calibrate(spec: Path | None, config: Path | None, labels: Path | None) -> None:
    """Measure the scorers of SPEC against the verdicts that `label` recorded, without asking the bot."""
    from evaluator.labels.calibration import calibrate as measure

    exit_process(_exit_code(measure, _spec(spec, config), labels))


@main.command()
@_spec_argument
@_spec_option
def validate(spec: Path | None, config: Path | None) -> None:
    """Check SPEC and its files without sending anything."""
    from evaluator.cli.commands import validate_command

    sys.exit(_exit_code(validate_command, _spec(spec, config)))


@main.command()
def steps() -> None:
    """List the built-in Gherkin steps."""
    from itertools import groupby

    from evaluator.suites.gherkin.steps import WORDINGS

    for summary, group in groupby(WORDINGS, key=WORDINGS.get):
        for wording in group:
            click.secho(wording, bold=True)
        click.echo(f"    {summary}\n")
    click.echo("Any keyword may start any step. One that ends in a colon takes a doc string or a table.")


@main.command()
@click.option("--fixtures", is_flag=True, help="Print the schema of fixture files instead.")
def schema(fixtures: bool) -> None:
    """Print the spec's JSON Schema, for editors."""
    from evaluator.core.settings import schema_text
    from evaluator.spec.model import Spec
    from evaluator.suites.fixtures.model import fixture_schema

    click.echo(schema_text(fixture_schema() if fixtures else Spec.model_json_schema()), nl=False)
