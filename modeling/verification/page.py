"""A pair run's page: the standard dashboard, with the measures of verification."""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _

from modeling.dashboard import report
from modeling.dashboard.report import Figure
from modeling.evaluation.pair_measures import c_at_1, close_calls, measures
from modeling.models import Run
from modeling.runs.results import classes_of
from modeling.verification import breakdown
from modeling.verification.people import comparison, people
from modeling.verification.tested import case_results
from modeling.views.dashboard import run_context


def page(request: HttpRequest, run: Run) -> HttpResponse:
    context = run_context(request, run) | (_figures(run) if run.figures else {})
    context["items_url"] = reverse("run-cases", args=[run.project.slug, run.number])
    return render(request, "modeling/pairs/run.html", context)


def _figures(run: Run) -> dict[str, Any]:
    results = case_results(run)
    rows = results.tested
    truth, predicted, scores = results.truth[rows], results.predicted[rows], results.score[rows]
    full = measures(truth, predicted, scores, results.prior[rows])
    style = measures(truth, results.style_predicted[rows], results.style_score[rows], results.prior[rows])
    close = close_calls(scores, results.threshold[rows])
    same, different = (report.class_figures(run, each) for each in classes_of(run))
    overall = report.overall_figures(run)
    shown = {
        "precision": (
            _("Precision"),
            _("of those called different, the share that are"),
            different["precision"],
        ),
        "recall": (_("Recall"), _("of the different, the share found"), different["recall"]),
        "f1": (_("F for “different”"), "", different["f1"]),
        "accuracy": (_("Accuracy"), "", overall["accuracy"]),
        "specificity": (_("Specificity"), _("of the same, the share passed"), same["recall"]),
        "false_positive_rate": (_("False positive rate"), _("wrongly suspected"), _rest(same["recall"])),
        "false_negative_rate": (_("False negative rate"), _("impostors missed"), _rest(different["recall"])),
        "auc": ("AUC", "", overall["auc"]),
        "cllr": (
            "Cllr",
            _("0 is perfect; 1 says nothing"),
            Figure("cllr", full["cllr"], None, "", fixed=True),
        ),
    }
    return {
        "different": different,
        "always_different": report.class_baseline(run, classes_of(run)[1])["f1"],
        "measures": [(*row, style[name]) for name, row in shown.items()],
        "has_style": bool((results.style_score != results.score).any()),
        "c_at_1": c_at_1(truth == predicted, close),
        "close_calls": int(close.sum()),
        "breakdowns": [
            (_("Errors by length"), _("Characters"), breakdown.by_length(results)),
            (_("Errors by number of references"), _("References"), breakdown.by_references(results)),
            (_("Authors with the most errors"), _("Author"), breakdown.by_author(results)),
        ],
        "people": [comparison(run, person) for person in people(run)],
    }


def _rest(recall: Figure) -> Figure:
    return replace(
        recall,
        value=1 - (recall.value or 0),
        interval=recall.interval and [1 - end for end in reversed(recall.interval)],
        query=recall.query + "&outcome=wrong",
        complement=True,
    )
