from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation.access import access_project, signed_in
from annotation.browsing import PAGE_SIZE
from annotation.messages import Refusal
from annotation.models import Role
from modeling.agreement.report import Report, agreement
from modeling.agreement.tables import verdict_of, version_name

# The page shows the busiest people and the commonest labels. The API has the rest.
SHOWN_ROWS = 100
MATRIX_PEOPLE = 24


def _number(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 19):
        raise Refusal("“%(text)s” is not a whole number.", text=text[:30])
    return int(text)


def _version(request: HttpRequest) -> int | None:
    return _number(request.GET["version"]) if request.GET.get("version") else None


def _largest(rows: list[Any], limit: int) -> list[Any]:
    """In the order that they came in."""
    return [
        rows[at] for at in sorted(sorted(range(len(rows)), key=lambda at: -rows[at].figures.items)[:limit])
    ]


def _matrix(report: Report) -> dict[str, Any]:
    """The lower triangle, which has each pair once."""
    people = [row.annotator for row in _largest(report.annotators, MATRIX_PEOPLE)]
    pairs = {frozenset((row.first.id, row.second.id)): row.figures for row in report.pairs}
    rows = [
        (one, [(other, pairs.get(frozenset((one.id, other.id)))) for other in people[:at]])
        for at, one in enumerate(people)
    ]
    return {"columns": people[:-1], "rows": rows[1:], "partial": len(people) < len(report.annotators)}


@require_safe
def agreement_page(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    report = agreement(project, _version(request))
    context = {
        "project": project,
        "report": report,
        "verdict": verdict_of(report),
        "versions": [(row, version_name(row.version)) for row in report.versions],
        "version_name": "" if report.version is None else version_name(report.version),
        "labels": _largest(report.labels, SHOWN_ROWS),
        "annotators": _largest(report.annotators, SHOWN_ROWS),
        "matrix": _matrix(report),
    }
    return render(request, "modeling/agreement/agreement.html", context)


@require_safe
def compared_items(request: HttpRequest, slug: str) -> HttpResponse:
    from modeling.agreement.behind import ComparedItems

    project, asked = access_project(request.user, slug, Role.RESEARCHER), request.GET
    chosen: dict[str, Any] = {
        "version": _version(request),
        "labels": list(project.labels.filter(id__in=map(_number, asked.getlist("label")[:2]))),
        "people": list(project.annotators.filter(id__in=map(_number, asked.getlist("annotator")[:2]))),
        "disputed": bool(asked.get("disputed")),
    }
    items: Any = ComparedItems(project, signed_in(request.user), **chosen)
    page = Paginator(items, PAGE_SIZE).get_page(asked.get("page"))
    return render(request, "modeling/agreement/items.html", {"project": project, "page": page, **chosen})


urlpatterns = [
    path("p/<str:slug>/team/agreement/", agreement_page, name="agreement"),
    path("p/<str:slug>/team/agreement/items/", compared_items, name="agreement-items"),
]
