"""Every sentence that a pattern matched in a run, labelled or not."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation.access import access_project
from annotation.labelling.context import replied_to
from annotation.models import Role
from annotation.sarcasm_kinds import KINDS
from modeling.runs.subsets import ANY_PATTERN, described_pattern, pattern_subset, subset_ids, surviving_items
from modeling.views.errors import ITEMS_A_PAGE


@require_safe
def run_hits(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run = get_object_or_404(project.runs, number=number)
    key = request.GET.get("pattern") or ANY_PATTERN
    ids = subset_ids(run, pattern_subset(key)).tolist()
    page = Paginator(ids, ITEMS_A_PAGE).get_page(request.GET.get("page"))
    items, pattern = surviving_items(run, list(page)), described_pattern(run, key)
    replies = replied_to([item.post for item in items.values()])
    context = {
        "project": project,
        "run": run,
        "pattern": pattern,
        "kind": pattern and KINDS.get(pattern["kind"]),
        "page": page,
        "rows": [(items[id], replies[items[id].post_id]) for id in page if id in items],
        "gone": len(page) - len(items),
    }
    return render(request, "modeling/hits.html", context)


urlpatterns = [path("p/<str:slug>/runs/<int:number>/hits/", run_hits, name="run-hits")]
