from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import access_project, may_create_projects, project_creator, projects_of, signed_in
from annotation.deciding.reviewing import earlier_tabs
from annotation.deleting import being_deleted, start_deletion
from annotation.forms import NewProjectForm, ProjectForm, posted, refusals_on, render_form
from annotation.models import Role
from annotation.projects import create_project, edit_project
from annotation.tasks import TASKS


def projects(request: HttpRequest) -> HttpResponse:
    context = {
        "projects": projects_of(request.user).annotate(going=being_deleted()).order_by("-id"),
        "may_create": may_create_projects(request.user),
    }
    return render(request, "annotation/projects.html", context)


def new_project(request: HttpRequest) -> HttpResponse:
    user = project_creator(request.user)
    form = NewProjectForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            name, task = form.cleaned_data["name"], form.cleaned_data["task"]
            return redirect(create_project(name, task, user, form.typed_labels()))
    return render_form(request, "annotation/new_project.html", form, tasks=TASKS)


def project_home(request: HttpRequest, slug: str) -> HttpResponse:
    """Leads to whatever this person most likely came for."""
    project = access_project(request.user, slug, Role.ANNOTATOR)
    if project.role == Role.REVIEWER and any(tab.size for tab in earlier_tabs(project)):
        return redirect("review-queue", slug)
    if project.role < Role.RESEARCHER or project.waiting_count:
        return redirect("label", slug)
    return redirect("dashboard" if project.sources.filter(finished=True).exists() else "import", slug)


def project_settings(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.OWNER)
    form = ProjectForm(posted(request), initial=vars(project))
    if form.is_valid():
        with refusals_on(form):
            edit_project(project, **form.cleaned_data)
            messages.success(request, _("Saved."))
            return redirect("project-settings", slug)
    return render_form(request, "annotation/project_settings.html", form, project=project)


@require_POST
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.OWNER)
    if request.POST.get("name", "").strip() != project.name:
        messages.error(request, _("That is not the project's name, so nothing was deleted."))
        return redirect("project-settings", slug)
    job = start_deletion(project, signed_in(request.user))
    messages.success(
        request, _("The project is being deleted.") if job else _("The project has been deleted.")
    )
    return redirect("projects")


urlpatterns = [
    path("", projects, name="projects"),
    path("new/", new_project, name="new-project"),
    path("p/<str:slug>/", project_home, name="project"),
    path("p/<str:slug>/settings/", project_settings, name="project-settings"),
    path("p/<str:slug>/settings/delete/", delete, name="delete-project"),
]
