"""The groups of items on which a run does worse than on the rest."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotation.access import access_project, signed_in
from annotation.messages import Refusal
from annotation.models import Job, Role
from modeling.dashboard.held_out import training_predictions
from modeling.slices.findings import findings
from modeling.slices.starting import search_of


@require_http_methods(["GET", "HEAD", "POST"])
def run_slices(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """A POST starts again a search that failed or was cancelled."""
    project = access_project(request.user, slug, Role.RESEARCHER)
    run = get_object_or_404(project.runs, number=number)
    context: dict[str, Any] = {"project": project, "run": run}
    try:
        search = search_of(run, signed_in(request.user), again=request.method == "POST")
    except Refusal as refusal:
        return render(request, "modeling/slices.html", context | {"why_not": refusal.message})
    if request.method == "POST":
        return redirect(request.path)
    if isinstance(search, Job):
        context["job"] = search
    else:
        context |= {"findings": findings(run, search), "tried": sum(search.tried.values())}
        context["on_training"] = training_predictions(run) is not None
    return render(request, "modeling/slices.html", context)


urlpatterns = [path("p/<str:slug>/runs/<int:number>/slices/", run_slices, name="run-slices")]
