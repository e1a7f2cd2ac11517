"""A run's figures and thresholds, and the history of runs."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from django.views.decorators.http import require_POST, require_safe

from annotation.access import access_project
from annotation.models import Item, Project, Role
from modeling.dashboard import report
from modeling.dashboard.sections import method_sections
from modeling.dashboard.thresholds import read_thresholds, save_thresholds, shares, write_thresholds
from modeling.families import family_of
from modeling.methods.registry import find_method
from modeling.models import AppliedGoal, Run
from modeling.runs.activation import active_run
from modeling.runs.results import class_index, classes_of, corrections_since, rarest_key

RECENT_RUNS = 6
RUNS_A_PAGE = 50


@require_safe
def dashboard(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    if run := project.runs.filter(listed=True).first():
        return _show_run(request, run)
    labelled = Item.objects.labelled(project).filter(label__trains=True).count()
    return render(request, "modeling/no_run.html", {"project": project, "labelled": labelled})


@require_safe
def run_page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    return _show_run(request, get_object_or_404(project.runs, number=number))


@require_safe
def history(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    runs = Paginator(listed_runs(project), RUNS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "modeling/history.html", {"page": runs, **history_context(project, list(runs))})


@require_POST
def thresholds(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run = get_object_or_404(project.runs, number=number)
    save_thresholds(run, read_thresholds(run, request.POST.get("thresholds", "")))
    context = {"project": project, "run": run, "active_id": _active_id(project), **_saved(run)}
    return render(request, "modeling/saved_thresholds.html", context)


def _show_run(request: HttpRequest, run: Run) -> HttpResponse:
    return family_of(run.project).call("page", request, run)


def page(request: HttpRequest, run: Run) -> HttpResponse:
    return render(request, "modeling/run.html", run_context(request, run))


def run_context(request: HttpRequest, run: Run) -> dict[str, Any]:
    project = run.project
    return {
        "run": run,
        "items_url": reverse("run-items", args=[project.slug, run.number]),
        "learns": find_method(run.method, family_of(project).kind).learns,
        **(_figures(request, run) if run.figures else {}),
        **method_sections(run),
        **history_context(project, list(listed_runs(project)[:RECENT_RUNS])),
    }


def _figures(request: HttpRequest, run: Run) -> dict[str, Any]:
    project, classes = run.project, classes_of(run)
    cells = report.matrix(run, classes)
    chosen = classes[class_index(run, request.GET.get("label") or rarest_key(run))]
    return {
        "overall": report.overall_figures(run),
        "classes": classes,
        "class_rows": [
            (each, report.class_figures(run, each), report.class_baseline(run, each)) for each in classes
        ],
        "baseline": classes[class_index(run, run.figures["baseline"]["label"])],
        "matrix": cells if len(classes) <= report.MATRIX_CLASSES else None,
        "confusions": report.commonest_confusions(cells),
        "corrections": corrections_since(run),
        "chosen": chosen,
        "slider": {
            "page": run.get_absolute_url(),
            "curves": reverse("api-curves", args=[project.slug, run.number]),
            "own": run.thresholds,
            "thresholds": read_thresholds(run, request.GET.get("thresholds", "")),
            "classes": [
                {
                    "key": each.key,
                    "name": each.label.name,
                    "colour": each.label.colour,
                    "support": run.figures["classes"][each.key]["support"],
                }
                for each in classes
            ],
        },
        **_saved(run),
    }


def _saved(run: Run) -> dict[str, Any]:
    saved = run.saved_thresholds or []
    return {
        "saved": list(zip(classes_of(run), shares(saved), strict=False)),
        "by_goal": AppliedGoal.objects.filter(run=run).first(),
        "saved_text": write_thresholds(saved),
    }


def listed_runs(project: Project) -> QuerySet[Run]:
    return project.runs.filter(listed=True).select_related("decision").defer("report")


def history_context(project: Project, runs: Sequence[Run]) -> dict[str, Any]:
    active_id = _active_id(project)
    chart = runs and report.history(project, runs, active_id)
    return {"project": project, "runs": runs, "active_id": active_id, "history": chart}


def _active_id(project: Project) -> int | None:
    run = active_run(project)
    return run.id if run else None


urlpatterns = [
    path("p/<str:slug>/dashboard/", dashboard, name="dashboard"),
    path("p/<str:slug>/runs/", history, name="run-history"),
    path("p/<str:slug>/runs/<int:number>/", run_page, name="run"),
    path("p/<str:slug>/runs/<int:number>/thresholds/", thresholds, name="run-thresholds"),
]
