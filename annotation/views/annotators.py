from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from annotation.access import access_project, signed_in
from annotation.deciding.aside import set_aside
from annotation.messages import Refusal
from annotation.models import Role
from annotation.people.annotator_table import annotator_table, reach_of

PAGE_SIZE = 100


@require_safe
def annotators(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.OWNER)
    context = {
        "project": project,
        "page": Paginator(annotator_table(project), PAGE_SIZE).get_page(request.GET.get("page")),
        "has_checks": project.check_every and project.gold.filter(practice=False).exists(),
    }
    return render(request, "annotation/annotators.html", context)


@require_http_methods(["GET", "POST"])
def aside(request: HttpRequest, slug: str, annotator_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.OWNER)
    annotator = get_object_or_404(project.annotators, id=annotator_id)
    if request.method == "GET":
        context = {"project": project, "annotator": annotator, "reach": reach_of(project, annotator)}
        return render(request, "annotation/annotator_aside.html", context)
    if request.POST.get("aside") not in ("yes", "no"):
        raise Refusal("Choose whether to set the labels aside or to bring them back.")
    job = set_aside(annotator, request.POST["aside"] == "yes", signed_in(request.user))
    done = (
        _("%(name)s's labels are set aside.") if annotator.set_aside else _("%(name)s's labels count again.")
    )
    messages.success(request, done % {"name": annotator.name})
    if job:
        messages.info(request, _("The final labels are being counted again in the background."))
    return redirect("annotators", slug)


urlpatterns = [
    path("p/<str:slug>/team/annotators/", annotators, name="annotators"),
    path("p/<str:slug>/team/annotators/<int:annotator_id>/aside/", aside, name="annotator-aside"),
]
