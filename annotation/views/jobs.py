from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.views.decorators.http import require_http_methods

from annotation.access import access_project
from annotation.jobs import cancel_job
from annotation.models import Role


@require_http_methods(["GET", "POST"])
def job_progress(request: HttpRequest, slug: str, job_id: int) -> HttpResponse:
    """The progress fragment; a POST cancels. Once the job has ended, it fires the `job-ended` event."""
    project = access_project(request.user, slug, Role.RESEARCHER)
    job = get_object_or_404(project.jobs, id=job_id)
    if request.method == "POST":
        cancel_job(job)
    response = render(request, "annotation/job.html", {"project": project, "job": job})
    if not job.unfinished:
        response["HX-Trigger"] = "job-ended"
    return response


urlpatterns = [path("p/<str:slug>/jobs/<int:job_id>/", job_progress, name="job")]
