"""Deleting a run."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from annotation.access import access_project
from annotation.models import Role
from modeling.pruning.runs import delete_run, size_of, why_needed


@require_http_methods(["GET", "HEAD", "POST"])
def delete_page(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run = get_object_or_404(project.runs, number=number)
    if request.method == "POST":
        delete_run(run)
        messages.success(request, _("Run %(number)s was deleted.") % {"number": number})
        return redirect("dashboard", project.slug)
    context = {"project": project, "run": run, "needed": why_needed(run), "size": size_of(run)}
    return render(request, "modeling/delete_run.html", context)


urlpatterns = [path("p/<str:slug>/runs/<int:number>/delete/", delete_page, name="delete-run")]
