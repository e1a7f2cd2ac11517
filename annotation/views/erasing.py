from dataclasses import asdict

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from annotation.access import access_project, signed_in
from annotation.erasing.cleaning import latest_cleaning, start_cleaning
from annotation.erasing.erasing import delete_learners
from annotation.erasing.finding import Request
from annotation.erasing.jobs import KIND, Findings, request_of, start_erasure
from annotation.erasing.steps import learners
from annotation.forms import posted, refusals_on, render_form
from annotation.models import Job, Project, Role


class RequestForm(forms.Form):
    post = forms.CharField(label=gettext_lazy("The post's id"), required=False)
    thread = forms.CharField(label=gettext_lazy("Its thread, if ids repeat"), required=False)
    author = forms.CharField(label=gettext_lazy("Or the poster's name or ID"), required=False)
    keep_copies = forms.BooleanField(
        label=gettext_lazy("Leave other posts that repeat or quote the text as they are"), required=False
    )


@require_http_methods(["GET", "POST"])
def ask(request: HttpRequest, slug: str) -> HttpResponse:
    """The preview is a POST too, which keeps the poster's name out of the browser's history."""
    project = access_project(request.user, slug, Role.OWNER)
    form = RequestForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            seal, asked = request.POST.get("seal"), Request(**form.cleaned_data)
            found = start_erasure(project, asked, signed_in(request.user), seal is not None, seal)
            if isinstance(found, Job):
                return redirect("erasure-job", slug, found.id)
            if found.erasure:
                return redirect("erasure", slug, found.erasure)
            return _preview(request, project, asked, found)
    erasures = project.erasures.select_related("by", "project")
    return render_form(request, "annotation/erase.html", form, project=project, erasures=erasures)


@require_safe
def follow(request: HttpRequest, slug: str, job_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.OWNER)
    job = get_object_or_404(project.jobs, kind=KIND, id=job_id)
    if "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    if not job.result:
        return render(request, "annotation/erase_job.html", {"project": project, "job": job})
    found = Findings(**job.result)
    if found.erasure:
        return redirect("erasure", slug, found.erasure)
    return _preview(request, project, request_of(job), found)


def _preview(request: HttpRequest, project: Project, asked: Request, found: Findings) -> HttpResponse:
    posts, copies, quoting = (project.posts.filter(id__in=ids).order_by("id") for ids in found.shown)
    context = {
        "project": project,
        "form": RequestForm(initial=asdict(asked)),
        "seal": found.seal,
        "counts": found.counts,
        "learners": learners(project, found.runs),
        "shown": {"posts": posts, "copies": copies, "quoting": quoting},
    }
    return render(request, "annotation/erase_preview.html", context)


@require_http_methods(["GET", "POST"])
def result(request: HttpRequest, slug: str, erasure_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.OWNER)
    erasure = get_object_or_404(project.erasures, id=erasure_id)
    if "compact" in request.POST:
        start_cleaning(erasure, signed_in(request.user))
        return redirect(erasure)
    if request.method == "POST":
        delete_learners(erasure)
        messages.success(request, _("The runs have been deleted, with their models."))
        return redirect(erasure)
    context = {
        "project": project,
        "erasure": erasure,
        "learners": learners(project, erasure.runs),
        "job": None if erasure.compacted else latest_cleaning(erasure),
    }
    return render(request, "annotation/erasure.html", context)


urlpatterns = [
    path("p/<str:slug>/settings/erase/", ask, name="erase"),
    path("p/<str:slug>/settings/erase/jobs/<int:job_id>/", follow, name="erasure-job"),
    path("p/<str:slug>/settings/erase/<int:erasure_id>/", result, name="erasure"),
]
