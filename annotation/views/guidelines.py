from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import access_project, signed_in
from annotation.deciding.examples import examples, veil_of
from annotation.forms import GuidelinesForm, posted, refusals_on, render_form
from annotation.guidelines import changes, guideline_text, mark_read, publish_guidelines
from annotation.models import Project, Role
from annotation.people.members import annotator_of


def edit_guidelines(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    form = GuidelinesForm(
        posted(request), initial={"text": guideline_text(project, project.guideline_version)}
    )
    if form.is_valid():
        with refusals_on(form):
            publish_guidelines(project, form.cleaned_data["text"], signed_in(request.user))
            messages.success(request, _("Saved."))
            return redirect("guidelines", slug)
    versions = project.guidelines.select_related("by").defer("text")
    return render_form(
        request,
        "annotation/guidelines.html",
        form,
        project=project,
        versions=versions,
        **_examples(request, project),
    )


def guideline_version(request: HttpRequest, slug: str, version: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.ANNOTATOR)
    lines = changes(project, version, since=max(version - 1, 0))
    return render(request, "annotation/guideline_lines.html", {"lines": lines})


@require_POST
def read_guidelines(request: HttpRequest, slug: str) -> HttpResponse:
    """The current version, marked against the one that this person last read."""
    project = access_project(request.user, slug, Role.ANNOTATOR)
    annotator = annotator_of(project, signed_in(request.user))
    version, since = project.guideline_version, annotator.guideline_read
    mark_read(annotator, version)
    context = {"lines": changes(project, version, since), "changed": 0 < since < version, "version": version}
    return render(request, "annotation/guideline_lines.html", context | _examples(request, project))


def current_guidelines(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.REVIEWER)
    context = {"lines": changes(project, project.guideline_version, 0), **_examples(request, project)}
    return render(request, "annotation/guideline_lines.html", context)


def _examples(request: HttpRequest, project: Project) -> dict[str, Any]:
    shown = examples(project)
    return {"examples": shown, "veil": veil_of(signed_in(request.user), shown)}


urlpatterns = [
    path("p/<str:slug>/settings/guidelines/", edit_guidelines, name="guidelines"),
    path("p/<str:slug>/guidelines/<int:version>/", guideline_version, name="guideline-version"),
    path("p/<str:slug>/guidelines/", current_guidelines, name="current-guidelines"),
    path("p/<str:slug>/guidelines/read/", read_guidelines, name="read-guidelines"),
]
