"""The files that a run can be taken away as. Pages and the API both ask here."""

from collections.abc import Iterator
from pkgutil import resolve_name
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.translation import gettext_lazy

from annotation.exporting import Export
from annotation.formats.writing import WRITERS
from annotation.messages import Refusal
from modeling.dashboard.thresholds import shares
from modeling.families import family_of
from modeling.methods.registry import find_method
from modeling.models import Run
from modeling.runs.results import RunClass, class_index, classes_of, rarest_key, tested_predictions
from modeling.taking import facts
from modeling.taking.markup import latex, markdown
from modeling.taking.svg import Chart
from modeling.taking.tables import tables_of

TITLES = {
    "confusion.svg": gettext_lazy("Confusion matrix"),
    "map.svg": gettext_lazy("Map of the texts"),
    "thresholds.svg": gettext_lazy("Figures by threshold"),
    "precision-recall.svg": gettext_lazy("Precision and recall"),
    "roc.svg": gettext_lazy("ROC curve"),
    "histograms.svg": gettext_lazy("Scores, by true label"),
}
# File names, and the functions of `charts` that draw them. That module loads NumPy.
RUN_CHARTS = {"confusion.svg": "confusion", "map.svg": "text_map"}
LABEL_CHARTS = {
    "thresholds.svg": "thresholds",
    "precision-recall.svg": "precision_recall",
    "roc.svg": "roc",
    "histograms.svg": "histograms",
}
MARKUP = {"tables.md": markdown, "tables.tex": latex}
SHEETS = {"figures.csv": "figures_csv", "predictions.csv": "predictions_csv"}
NAMES = ("report.html", *SHEETS, *MARKUP, *RUN_CHARTS, *LABEL_CHARTS)
CONTENT_TYPES = {
    "html": "text/html; charset=utf-8",
    "csv": WRITERS["csv"].content_type,
    "md": "text/markdown; charset=utf-8",
    "tex": "application/x-tex; charset=utf-8",
    "svg": "image/svg+xml",
}
# With more labels, the report charts only the rarest.
CHARTED_LABELS = 6


def chart_names(run: Run) -> list[str]:
    """Attribution ranks texts, and has no threshold to draw curves along."""
    if not run.figures:
        return []
    return list(RUN_CHARTS) if "map" in run.report else ["confusion.svg", *LABEL_CHARTS]


def file_names(run: Run) -> list[str]:
    tables = ["figures.csv", *MARKUP] if run.figures or "patterns" in run.report else []
    return ["report.html", *tables, *(["predictions.csv"] if run.figures else []), *chart_names(run)]


def chosen_class(run: Run, key: str) -> RunClass:
    return classes_of(run)[class_index(run, key or rarest_key(run))]


def run_file(run: Run, name: str, label: str = "", language: str = "") -> Export:
    """`label` is the key that a curve is drawn for; by default the rarest."""
    if name not in file_names(run):
        raise Refusal("This run has no such file. It has: %(names)s.", names=", ".join(file_names(run)))
    if language and language not in dict(settings.LANGUAGES):
        raise Refusal("Choose the language “en” or “ja”.")
    with translation.override(language or translation.get_language()):
        chunks = _chunks(run, name, label)
    return Export(f"{run.project.slug}-run{run.number}-{name}", CONTENT_TYPES[name.partition(".")[2]], chunks)


def _chunks(run: Run, name: str, label: str) -> Iterator[bytes]:
    if name in SHEETS:
        return resolve_name(f"modeling.taking.sheets:{SHEETS[name]}")(run)
    if name in MARKUP:
        text = MARKUP[name](tables_of(run))
    elif name in RUN_CHARTS:
        text = _draw(name, run).svg
    elif name in LABEL_CHARTS:
        text = _draw(name, run, tested_predictions(run), chosen_class(run, label)).svg
    else:
        text = _report(run)
    return iter([text.encode()])


def _draw(name: str, *arguments: Any) -> Chart:
    return resolve_name(f"modeling.taking.charts:{(RUN_CHARTS | LABEL_CHARTS)[name]}")(*arguments)


def _report(run: Run) -> str:
    names, classes = chart_names(run), classes_of(run)
    charts = [_draw(name, run) for name in names if name in RUN_CHARTS]
    if has_curves := "roc.svg" in names:
        rows, tested = (
            tested_predictions(run),
            [c for c in classes if run.figures["classes"][c.key]["support"]],
        )
        charted = tested if 2 < len(classes) <= CHARTED_LABELS else [chosen_class(run, "")]
        charts += [_draw(name, run, rows, each) for each in charted for name in LABEL_CHARTS]
    context = {
        "run": run,
        "method": find_method(run.method, family_of(run.project).kind),
        "thresholds": list(zip(classes, shares(run.thresholds), strict=True)) if has_curves else [],
        "counts": facts.data_counts(run),
        "label_counts": facts.label_counts(run),
        "notes": facts.split_notes(run),
        "tables": tables_of(run),
        "charts": charts,
    }
    return render_to_string("modeling/taking/report.html", context)
