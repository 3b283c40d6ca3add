"""`report.html`: one offline page with every case's transcript."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from evaluator.analysis.figures import duration_text
from evaluator.analysis.summary import Analysis
from evaluator.core.cases import source_label
from evaluator.core.text import printable
from evaluator.reports import story

_URGENCY = ("failed", "errored", "passed", "skipped")


def render_html(analysis: Analysis) -> str:
    environment = Environment(
        loader=PackageLoader("evaluator.reports", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"duration": duration_text, "source": source_label}
    page = environment.get_template("report.html.jinja").render(
        analysis=analysis,
        summary=analysis.summary,
        story=story,
        statuses=_URGENCY,
        cases=sorted(analysis.run.cases, key=lambda case: _URGENCY.index(case.status)),
        histories={finding.case.key: finding.history for finding in story.findings(analysis)},
    )
    return printable(page)
