"""An attribution run's page."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from annotation.models import Label
from modeling.attribution.misses import read_misses, with_texts
from modeling.attribution.names import VIEW_NAMES
from modeling.models import Run
from modeling.runs.results import classes_of
from modeling.views.dashboard import RECENT_RUNS, history_context, listed_runs

MISSES_A_PAGE = 5


def page(request: HttpRequest, run: Run) -> HttpResponse:
    authors = {each.key: each.label for each in classes_of(run)}
    measures, chosen = run.report["measures"], request.GET.get("author", "")
    misses = read_misses(run, chosen if chosen in authors else "")
    shown = Paginator(misses, MISSES_A_PAGE).get_page(request.GET.get("page"))
    weakest_first = sorted(measures["authors"], key=lambda each: (each["partial"], each["complete"]))
    context = {
        "run": run,
        "measures": measures,
        "authors": [(authors[each["key"]], each) for each in weakest_first],
        "weights": [(VIEW_NAMES[each["view"]], each) for each in run.report.get("weights", [])],
        "map": _map(run, authors),
        "chosen": authors.get(chosen),
        "miss_page": shown,
        "misses": with_texts(run, list(shown), authors),
        **history_context(run.project, list(listed_runs(run.project)[:RECENT_RUNS])),
    }
    return render(request, "modeling/attribution/run.html", context)


def _map(run: Run, authors: dict[str, Label]) -> list[dict[str, Any]]:
    points: dict[str, list[dict[str, Any]]] = {}
    for point in run.report["map"]:
        points.setdefault(point["key"], []).append(point)
    return [
        {"key": key, "name": authors[key].name, "colour": authors[key].colour, "points": own}
        for key, own in points.items()
    ]
