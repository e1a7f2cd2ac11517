from dataclasses import asdict

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotation.access import access_project, signed_in
from annotation.deciding.overlap import (
    MAX_ANNOTATIONS_PER_ITEM,
    MAX_EXTRA,
    REFIT,
    Overlap,
    set_overlap,
    team_size,
)
from annotation.deciding.resettling import unfinished_resettling
from annotation.forms import posted, refusals_on, render_form
from annotation.models import Project, Role


class OverlapForm(forms.Form):
    annotations_per_item = forms.IntegerField(
        label=_("Annotators per item"), min_value=1, max_value=MAX_ANNOTATIONS_PER_ITEM
    )
    overlap_percent = forms.IntegerField(
        label=_("Share of the items, in percent"),
        help_text=_("The other items get one annotator."),
        min_value=1,
        max_value=100,
    )
    extra_annotations = forms.IntegerField(
        label=_("Extra annotators, at most"),
        help_text=_("A disagreement or a flag calls in one. More follow only while the votes are tied."),
        min_value=0,
        max_value=MAX_EXTRA,
    )
    consensus = forms.ChoiceField(choices=Project.Consensus.choices)
    shows_suggestions = forms.BooleanField(label=_("Show the model's suggestion"), required=False)
    shows_votes = forms.BooleanField(label=_("Show other people's labels"), required=False)


def overlap(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    form = OverlapForm(posted(request), initial=asdict(Overlap.of(project)))
    if form.is_valid():
        with refusals_on(form):
            set_overlap(project, Overlap(**form.cleaned_data), signed_in(request.user))
            messages.success(request, gettext("Saved."))
            return redirect("overlap", slug)
    return render_form(
        request,
        "annotation/overlap.html",
        form,
        project=project,
        team=team_size(project),
        job=unfinished_resettling(project),
        refit=project.jobs.filter(kind=REFIT).order_by("id").last(),
    )


urlpatterns = [path("p/<str:slug>/team/overlap/", overlap, name="overlap")]
