from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.views.decorators.http import require_POST

from annotation.access import project_creator
from annotation.sample import sample_project
from modeling.runs.training import KIND, queue_run


@require_POST
def open_sample(request: HttpRequest) -> HttpResponse:
    """One click leads all the way to a dashboard."""
    user = project_creator(request.user)
    project = sample_project(user)
    if not project.jobs.filter(kind=KIND).exists():
        queue_run(project, by=user)
    return redirect("dashboard", project.slug)


urlpatterns = [path("sample/", open_sample, name="sample")]
