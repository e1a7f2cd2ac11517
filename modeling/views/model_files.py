"""Downloading a project's models, and loading one from a file."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from annotation.access import access_project, signed_in
from annotation.messages import Refusal
from annotation.models import Project, Role
from annotation.wording import say
from modeling.families import family_of
from modeling.methods.portable.card import MAX_BYTES, SUFFIX, require_portable
from modeling.models import Run
from modeling.runs.activation import active_run
from modeling.travel.loading import load_upload, origin_of
from modeling.travel.sending import figures_of, file_name, model_file

RUNS_A_PAGE = 10


@require_http_methods(["GET", "HEAD", "POST"])
def models_page(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    require_portable(family_of(project).kind)
    if request.method != "POST":
        return _page(request, project)
    try:
        if "file" not in request.FILES:
            raise Refusal("Choose a model file.")
        run = load_upload(project, request.FILES.getlist("file")[0], signed_in(request.user))
    except Refusal as refusal:
        return _page(request, project, say(refusal.message))
    if run == active_run(project):
        done = _("The model was loaded as run %(number)s, and is now the active model.")
    else:
        done = _("The model was loaded as run %(number)s. Make it active to serve it.")
    messages.success(request, done % {"number": run.number})
    return redirect("model-files", slug)


@require_safe
def download_model(request: HttpRequest, slug: str, number: int) -> FileResponse:
    return attachment(
        get_object_or_404(access_project(request.user, slug, Role.RESEARCHER).runs, number=number)
    )


def attachment(run: Run) -> FileResponse:
    # Not application/zip, which Safari would unpack.
    return FileResponse(
        model_file(run), as_attachment=True, filename=file_name(run), content_type="application/octet-stream"
    )


def _page(request: HttpRequest, project: Project, problem: str = "") -> HttpResponse:
    page = Paginator(project.runs.order_by("-number"), RUNS_A_PAGE).get_page(request.GET.get("page"))
    active = active_run(project)
    shown = [active, *page] if active and active not in page else list(page)
    context = {
        "project": project,
        "page": page,
        "rows": [
            (run, origin, origin.figures if origin else figures_of(run))
            for run in shown
            for origin in [origin_of(run)]
        ],
        "active_id": active and active.id,
        "example": file_name(active) if active else f"model{SUFFIX}",
        "suffix": SUFFIX,
        "megabytes": MAX_BYTES // 2**20,
        "problem": problem,
    }
    return render(request, "modeling/model_files.html", context, status=422 if problem else 200)


urlpatterns = [
    path("p/<str:slug>/models/", models_page, name="model-files"),
    path("p/<str:slug>/models/<int:number>/", download_model, name="model-file"),
]
