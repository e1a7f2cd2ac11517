"""The harmless-against-the-rest section of a run's page."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_safe

from annotation.access import access_project
from annotation.models import Role
from modeling.dashboard.harmless import harmless_figures, usual_harmless_key
from modeling.dashboard.report import Figure
from modeling.runs.results import class_index, classes_of

MEASURES = ("precision", "recall", "f1")


@require_safe
def harmless_view(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run = get_object_or_404(project.runs, number=number)
    classes = classes_of(run)
    context = {"project": project, "run": run, "classes": classes}
    if key := request.GET.get("harmless") or usual_harmless_key(run):
        context |= {
            "harmless": classes[class_index(run, key)],
            "items_url": reverse("run-items", args=[slug, number]),
            **_table(harmless_figures(run, key), key),
        }
    return render(request, "modeling/harmless.html", context)


def _table(found: dict[str, Any], key: str) -> dict[str, Any]:
    """The merged class's figures lead to the errors that lower them, which all involve `key`."""

    def figure(stored: dict[str, Any], name: str, **query: str) -> Figure:
        return Figure(name, stored[name], stored["intervals"][name], urlencode(query), fixed=True)

    def row(side: str, filters: tuple[str, ...], **query: str) -> list[Figure]:
        pairs = zip(MEASURES, filters, strict=True)
        return [figure(found["classes"][side], name, **{by: key}, **query) for name, by in pairs]

    return {
        "harmless_row": row("harmless", ("predicted", "truth", "either")),
        "rest_row": row("rest", ("truth", "predicted", "either"), outcome="wrong"),
        "mean": figure(found, "macro_f1", either=key, outcome="wrong"),
        "false_alarms": found["confusion"][0][1],
        "misses": found["confusion"][1][0],
    }


urlpatterns = [path("p/<str:slug>/runs/<int:number>/harmless/", harmless_view, name="run-harmless")]
