"""One run against another."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation.access import access_project
from annotation.labelling.context import replied_to
from annotation.messages import Refusal
from annotation.models import Role
from modeling.dashboard.rivals import JUDGED_BY, LISTS, rival, rivals
from modeling.models import Run
from modeling.runs.activation import active_run

CHANGES_A_PAGE = 20


@require_safe
def against_page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run, asked = get_object_or_404(project.runs, number=number), request.GET.get("run", "")
    context: dict[str, Any] = {"project": project, "run": run}
    try:
        other = rival(run, asked)
    except Refusal as refusal:
        context["reason"] = refusal.message
        return render(request, "modeling/against/none.html", context, status=422 if asked else 200)
    context |= {"rivals": rivals(run).values("number", "method", "created"), "active": active_run(project)}
    return render(request, "modeling/against/page.html", context | _compared(request, run, other))


def _compared(request: HttpRequest, run: Run, other: Run) -> dict[str, Any]:
    from modeling.dashboard.against import Against

    query = request.GET.dict()
    against = Against(run, other, query.get("labels") or JUDGED_BY[0])
    label, shown = against.label(query.get("label", "")), query.get("show") or LISTS[0]
    changes: Any = against.changes(shown, query.get("truth", ""))
    page = Paginator(changes, CHANGES_A_PAGE).get_page(query.get("page"))
    replies = replied_to([row.item.post for row in page if row.item])
    return {
        "other": other,
        "against": against,
        "earlier": min(run.number, other.number),
        "later": max(run.number, other.number),
        "chosen": label,
        "curves": against.compared and against.curves(label),
        "shown": shown,
        "only": query.get("truth") and against.label(query["truth"]),
        "page": page,
        "rows": [(row, row.item and replies[row.item.post_id]) for row in page],
    }


urlpatterns = [path("p/<str:slug>/runs/<int:number>/against/", against_page, name="run-against")]
