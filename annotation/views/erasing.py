from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods

from annotation.access import access_project, signed_in
from annotation.erasing.erasing import compact, delete_learners, erase, learners_before
from annotation.erasing.finding import Request, find_traces
from annotation.erasing.steps import learners_of
from annotation.forms import posted, refusals_on, render_form
from annotation.models import Role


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
            traces = find_traces(project, Request(**form.cleaned_data))
            if "seal" in request.POST:
                return redirect(erase(traces, signed_in(request.user), request.POST["seal"]))
            found = {
                "traces": traces,
                "counts": traces.counts(),
                "learners": learners_of(project, traces.post_ids),
            }
            return render_form(request, "annotation/erase_preview.html", form, project=project, **found)
    erasures = project.erasures.select_related("by", "project").defer("post_ids")
    return render_form(request, "annotation/erase.html", form, project=project, erasures=erasures)


@require_http_methods(["GET", "POST"])
def result(request: HttpRequest, slug: str, erasure_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.OWNER)
    erasure = get_object_or_404(project.erasures, id=erasure_id)
    if "compact" in request.POST:
        compact(erasure)
        return redirect(erasure)
    if request.method == "POST":
        delete_learners(erasure)
        messages.success(request, _("The runs have been deleted, with their models."))
        return redirect(erasure)
    context = {"project": project, "erasure": erasure, "learners": learners_before(erasure)}
    return render(request, "annotation/erasure.html", context)


urlpatterns = [
    path("p/<str:slug>/settings/erase/", ask, name="erase"),
    path("p/<str:slug>/settings/erase/<int:erasure_id>/", result, name="erasure"),
]
