"""Compare all, and the learning curve."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotation.access import access_project, signed_in
from annotation.jobs import cancel_job
from annotation.messages import Refusal
from annotation.models import Job, Project, Role
from modeling.comparing.leaderboard import leaderboard
from modeling.comparing.outlook import outlook
from modeling.comparing.starting import (
    cancel_comparison,
    curves_of,
    offered_methods,
    start_comparison,
    start_curve,
)
from modeling.methods.method import SEED
from modeling.methods.registry import DEFAULT
from modeling.runs.activation import active_run

LISTED = 10


@require_http_methods(["GET", "POST"])
def compare(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    methods, refused = offered_methods(project), None
    ticked, seed = [method.name for method in methods if not method.needs], request.POST.get("seed") or 0
    if request.method == "POST":
        ticked = request.POST.getlist("method")
        try:
            return redirect(start_comparison(project, ticked, seed, signed_in(request.user)))
        except Refusal as refusal:
            refused = refusal.message
    context = {
        "project": project,
        "methods": methods,
        "ticked": ticked,
        "seed": seed,
        "seed_parameter": SEED,
        "refused": refused,
        "boards": [leaderboard(each) for each in project.comparisons.all()[:LISTED]],
    }
    return render(request, "modeling/comparing/start.html", context, status=422 if refused else 200)


@require_safe
def comparison_page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    board, active = leaderboard(get_object_or_404(project.comparisons, number=number)), active_run(project)
    context = {"project": project, "board": board, "active_id": active and active.id}
    return render(request, "modeling/comparing/comparison.html", context)


@require_POST
def cancel(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """One job if it is named, or else all."""
    project = access_project(request.user, slug, Role.RESEARCHER)
    comparison = get_object_or_404(project.comparisons, number=number)
    if method := request.POST.get("method"):
        cancel_job(get_object_or_404(comparison.jobs, parameters__method=method))
    else:
        cancel_comparison(comparison)
    return redirect(comparison)


@require_http_methods(["GET", "POST"])
def newest_curve(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    if request.method == "GET":
        return _curve_page(request, project, curves_of(project).first())
    try:
        job = start_curve(project, request.POST.get("method", DEFAULT), by=signed_in(request.user))
    except Refusal as refusal:
        return _curve_page(request, project, curves_of(project).first(), refusal)
    return redirect("learning-curve", project.slug, job.id)


@require_safe
def curve_page(request: HttpRequest, slug: str, job_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    return _curve_page(request, project, get_object_or_404(curves_of(project), id=job_id))


def _curve_page(
    request: HttpRequest, project: Project, job: Job | None, refusal: Refusal | None = None
) -> HttpResponse:
    curve = job.result if job else None
    context = {
        "project": project,
        "methods": [method for method in offered_methods(project) if method.learns and not method.missing],
        "job": job,
        "curve": curve,
        "outlook": curve and outlook(curve),
        "refused": refusal and refusal.message,
        "curves": curves_of(project).filter(state=Job.State.DONE)[:LISTED],
    }
    return render(request, "modeling/comparing/curve.html", context, status=422 if refusal else 200)


urlpatterns = [
    path("p/<str:slug>/compare/", compare, name="compare"),
    path("p/<str:slug>/compare/<int:number>/", comparison_page, name="comparison"),
    path("p/<str:slug>/compare/<int:number>/cancel/", cancel, name="cancel-comparison"),
    path("p/<str:slug>/learning-curve/", newest_curve, name="learning-curves"),
    path("p/<str:slug>/learning-curve/<int:job_id>/", curve_page, name="learning-curve"),
]
