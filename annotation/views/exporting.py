from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET

from annotation.access import access_project
from annotation.exporting import Export, export
from annotation.messages import Refusal
from annotation.models import Item, Role
from annotation.wording import say


@require_GET
def export_page(request: HttpRequest, slug: str) -> HttpResponse | StreamingHttpResponse:
    """The form, and with a `format` the file."""
    project = access_project(request.user, slug, Role.RESEARCHER)
    asked, problem = request.GET, ""
    if "format" in asked:
        try:
            content = asked.get("content", "labels")
            return download(
                export(project, asked["format"], content, "labelled" in asked, "pseudonyms" in asked)
            )
        except Refusal as refusal:
            problem = say(refusal.message)
    labelled = Item.objects.labelled(project).count()
    has_posts = project.sources.filter(finished=True).exists()
    context = {"project": project, "has_posts": has_posts, "labelled": labelled, "problem": problem}
    return render(request, "annotation/export.html", context, status=422 if problem else 200)


def download(file: Export) -> StreamingHttpResponse:
    response = StreamingHttpResponse(file.chunks, content_type=file.content_type)
    response["Content-Disposition"] = content_disposition_header(True, file.name) or ""
    return response


urlpatterns = [path("p/<str:slug>/export/", export_page, name="export")]
