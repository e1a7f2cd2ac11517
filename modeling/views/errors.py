"""The items behind a figure, where a label is corrected on the spot."""

import time
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from annotation.access import access_project, signed_in
from annotation.deciding.consensus import rule
from annotation.messages import Refusal
from annotation.models import Item, Project, Role
from annotation.sarcasm_kinds import KINDS
from annotation.tasks import TASKS
from modeling.dashboard.errors import Selected, Selection, read_selection
from modeling.dashboard.held_out import training_predictions
from modeling.dashboard.thresholds import shares
from modeling.models import Run
from modeling.review.columns import column_names
from modeling.review.index_jobs import finds_similar
from modeling.runs.results import class_index, classes_of
from modeling.runs.subsets import described_pattern
from modeling.slices.members import members

ITEMS_A_PAGE = 30
# An error is tall, and drawing them takes most of the time of a page.
ERRORS_A_PAGE = 15


@require_safe
def run_items(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run = get_object_or_404(project.runs, number=number)
    if project.item_kind == "pair":
        return redirect(reverse("run-cases", args=[slug, number], query=request.GET))

    from modeling.review.listing import item_details

    selection, classes = read_selection(run, request.GET.dict()), classes_of(run)
    selected: Any = Selected(run, selection)
    page = Paginator(selected, ERRORS_A_PAGE).get_page(request.GET.get("page"))
    details = item_details(run, list(page), selection.closed)
    moved = selection.thresholds != run.thresholds
    context = {
        "classes": classes,
        "errors": selected.errors,
        "moved": moved and list(zip(classes, shares(selection.thresholds), strict=True)),
        "page": page,
        "rows": list(zip(page, details, strict=True)),
        "gone": page.end_index() - page.start_index() + 1 - len(page) if len(selected) else 0,
        "pattern": described_pattern(run, selection.pattern),
        "has_test_set": training_predictions(run) is not None,
        "kind": KINDS.get(selection.kind),
        **browser_context(request, run, selection),
    }
    return render(request, "modeling/items.html", context)


@require_POST
def correct(request: HttpRequest, slug: str, number: int, item_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run = get_object_or_404(project.runs, number=number)
    item = get_object_or_404(Item.objects.of(project), id=item_id)
    truth = classes_of(run)[class_index(run, request.POST.get("truth", ""))]
    labels = {str(label.id): label for label in project.labels.active()}
    if not (label := labels.get(request.POST.get("label", ""))):
        raise Refusal("That label can no longer be given. Reload the page.")
    rule(project, item, label, signed_in(request.user), request.POST.get("detail", ""))
    context = {"project": project, "run": run, "item": item, "truth": truth, **label_choices(project)}
    return render(request, "modeling/correction.html", context)


def browser_context(request: HttpRequest, run: Run, selection: Selection) -> dict[str, Any]:
    """What the lists of items and of cases share."""
    from modeling.review.causes import count_causes

    project, filters = run.project, selection.filters
    if filters.reviewed and not filters.at:
        # The links to other pages are made from it.
        query = request.GET.copy()
        query["at"] = f"{time.time():.3f}"
        request.GET = query  # type: ignore[assignment]
    return {
        "project": project,
        "run": run,
        "selection": selection,
        "filters": filters,
        "slice": filters.slice and members(run, filters.slice).name,
        "annotators": project.annotators.order_by("name").values_list("name", flat=True),
        "columns": column_names(project),
        "causes": count_causes(run),
        "finds_similar": finds_similar(run) and not selection.closed,
        **label_choices(project),
    }


def label_choices(project: Project) -> dict[str, Any]:
    return {
        "labels": list(project.labels.active()),
        "label_with_kinds": TASKS[project.task].label_with_kinds,
        "kinds": KINDS.values(),
    }


urlpatterns = [
    path("p/<str:slug>/runs/<int:number>/items/", run_items, name="run-items"),
    path("p/<str:slug>/runs/<int:number>/items/<int:item_id>/", correct, name="correct-label"),
]
