"""The cases behind a pair run's figures, and one of them side by side."""

from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_safe

from annotation.access import access_project
from annotation.models import Role
from modeling.dashboard.thresholds import shares
from modeling.models import Run
from modeling.runs.results import classes_of
from modeling.views.errors import ERRORS_A_PAGE, browser_context, label_choices

NARROWING = ("length", "references", "author", "close", "variant", "person", "answer", "thresholds")


def pair_run(request: Any, slug: str, number: int) -> Run:
    project = access_project(request.user, slug, Role.RESEARCHER)
    if project.item_kind != "pair":
        raise Http404
    return get_object_or_404(project.runs, number=number)


@require_safe
def run_cases(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    run = pair_run(request, slug, number)

    from modeling.review.listing import case_details
    from modeling.verification.selecting import SelectedCases

    selected: Any = SelectedCases(run, request.GET.dict())
    page = Paginator(selected, ERRORS_A_PAGE).get_page(request.GET.get("page"))
    details = case_details(run, list(page))
    thresholds = selected.selection.thresholds
    context = {
        "classes": classes_of(run),
        "errors": selected.errors,
        "person": selected.person,
        "narrowing": {name: request.GET[name] for name in NARROWING if request.GET.get(name)},
        "moved": thresholds != run.thresholds and not selected.by_style and shares(thresholds)[1],
        "page": page,
        "rows": list(zip(page, details, strict=True)),
        **browser_context(request, run, selected.selection),
    }
    return render(request, "modeling/pairs/cases.html", context)


@require_safe
def run_case(request: HttpRequest, slug: str, number: int, row: int) -> HttpResponse:
    run = pair_run(request, slug, number)

    from modeling.review.causes import count_causes
    from modeling.review.standing import standings
    from modeling.review.subjects import case_subjects
    from modeling.verification.case_texts import read_case
    from modeling.verification.judge import Judge
    from modeling.verification.marking import marked
    from modeling.verification.tested import case_results

    results, classes = case_results(run), classes_of(run)
    if row >= len(results):
        raise Http404
    result = results[row]
    case = read_case(run.project, result.references, result.questioned)
    (standing,) = standings(run.project, case_subjects(run, [row]))
    context = {
        "project": run.project,
        "run": run,
        "result": result,
        "truth": classes[result.truth],
        "predicted": classes[result.predicted],
        "marked": marked(case, result.evidence or Judge.of(run).model.explain([case])[0]),
        "standing": standing,
        "causes": count_causes(run),
        **label_choices(run.project),
    }
    return render(request, "modeling/pairs/case.html", context)


urlpatterns = [
    path("p/<str:slug>/runs/<int:number>/cases/", run_cases, name="run-cases"),
    path("p/<str:slug>/runs/<int:number>/cases/<int:row>/", run_case, name="run-case"),
]
