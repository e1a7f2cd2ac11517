"""The Retrain panel, and activating a run."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect, reswap, retarget

from annotation.access import access_project, signed_in
from annotation.models import Job, Project, Role
from annotation.wording import say
from modeling.dashboard.goals import kept_goal, standing
from modeling.dashboard.thresholds import saved_by_hand
from modeling.methods.registry import DEFAULT
from modeling.runs.activation import activate, active_run
from modeling.runs.retraining import EVERY, set_retrain_every
from modeling.runs.training import KIND, queue_run


@require_POST
def retrain(request: HttpRequest, slug: str) -> HttpResponse:
    """The form holds the parameters of every method, each named METHOD.PARAMETER."""
    project = access_project(request.user, slug, Role.RESEARCHER)
    method = request.POST.get("method", DEFAULT)
    parameters = {
        name.removeprefix(f"{method}."): value
        for name, value in request.POST.items()
        if name.startswith(f"{method}.")
    }
    job = queue_run(project, method, parameters, by=signed_in(request.user))
    if "HX-Request" not in request.headers:
        return redirect("dashboard", project.slug)
    return reswap(retarget(_follow(request, project, job), "#retrain"), "outerHTML")


@require_GET
def retrain_ended(request: HttpRequest, slug: str, job_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    return _follow(request, project, get_object_or_404(project.jobs, kind=KIND, id=job_id))


def _follow(request: HttpRequest, project: Project, job: Job) -> HttpResponse:
    """Whoever asked for the run is taken to it. Others may be in the middle of something, and get a link."""
    job.refresh_from_db()
    if job.state == Job.State.DONE and job.by_id == request.user.pk:
        return HttpResponseClientRedirect(job.run.get_absolute_url())
    return render(request, "modeling/retrain_panel.html", {"project": project, "followed_job": job})


@require_POST
def retrain_automatically(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    every = int(EVERY.read(request.POST.get("every") or 0))
    set_retrain_every(project, every)
    return render(request, "modeling/retrain_every.html", {"every": every})


@require_POST
def activate_run(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run = get_object_or_404(project.runs, number=number)
    before = active_run(project)
    activate(run)
    messages.success(request, _("Run %(number)s is now the active model.") % {"number": run.number})
    if kept_goal(project):
        stands = standing(run)
        (messages.success if stands.state == "applied" else messages.warning)(request, say(stands.message))
    if before and before != run and saved_by_hand(before):
        left = _("The thresholds that were saved by hand to run %(number)s stay with that run.")
        messages.warning(request, left % {"number": before.number})
    return redirect(run)


urlpatterns = [
    path("p/<str:slug>/retrain/", retrain, name="retrain"),
    path("p/<str:slug>/retrain/<int:job_id>/", retrain_ended, name="retrain-ended"),
    path("p/<str:slug>/retrain/automatically/", retrain_automatically, name="retrain-automatically"),
    path("p/<str:slug>/runs/<int:number>/activate/", activate_run, name="activate-run"),
]
