"""The report: one page that needs no network and runs no script."""

from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from leukoflow import __version__
from leukoflow.report import answer, charts, curves, figures, formats, tables
from leukoflow.report.results import CV, Flow, read_analysis

_FILTERS = [
    formats.amount,
    formats.cohorts,
    formats.counted,
    formats.evaluation_name,
    formats.in_words,
    formats.number,
    formats.p_value,
    formats.percent,
    formats.score,
    formats.setting,
]


def write_report(settings: dict[str, Any], out: Path) -> None:
    """Write the page for the `cohorts` and `analyses` under the directory `results`."""
    results = Path(settings["results"])
    page = _environment().get_template("page.html.j2")
    html = page.render(
        title=settings["title"],
        top_features=settings["top_features"],
        simulated=settings["simulated"],
        cohorts=[Flow.read(results / "cohorts" / name) for name in settings["cohorts"]],
        analyses=[
            analysis
            for name in settings["analyses"]
            for analysis in read_analysis(results / "analyses" / name)
        ],
    )
    out.write_text(html, encoding="utf-8")


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {function.__name__: function for function in _FILTERS}
    environment.tests["known"] = pd.notna
    environment.globals.update(
        answer=answer,
        curves=curves,
        figures=figures,
        tables=tables,
        series_style=charts.series_style,
        CV=CV,
        METRIC_NAMES=formats.METRIC_NAMES,
        version=__version__,
    )
    return environment
