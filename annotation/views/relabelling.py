from django.contrib import messages
from django.contrib.humanize.templatetags.humanize import intcomma
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _

from annotation.access import access_project, signed_in
from annotation.browsing import State
from annotation.deciding.relabelling import preview_relabelling, send_for_relabelling
from annotation.messages import Refusal
from annotation.models import Role
from annotation.views.browsing import FilterForm


def relabel(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.REVIEWER)
    user, form = signed_in(request.user), FilterForm(request.GET)
    # A filter that was dropped would widen the set.
    if not form.is_valid():
        raise Refusal("Reload the page, and try again.")
    filters = form.filters(project)
    if "confirm" in request.POST:
        count, job = send_for_relabelling(project, user, filters)
        said = _("Being sent for relabelling: %(count)s") if job else _("Sent for relabelling: %(count)s")
        messages.success(request, said % {"count": intcomma(count)})
        return redirect("browse", slug)
    context = {
        "project": project,
        "filters": filters,
        "state": State(filters.state).label if filters.state else "",
        "sending": preview_relabelling(project, user, filters),
    }
    return render(request, "annotation/relabel.html", context)


urlpatterns = [path("p/<str:slug>/browse/relabel/", relabel, name="relabel")]
