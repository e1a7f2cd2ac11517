from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import access_project, signed_in
from annotation.forms import LabelForm, NewLabelForm, posted, refusals_on, render_form
from annotation.labels import LabelDetails, add_label, edit_label, merge_label, named_label, set_retired
from annotation.models import Role


def labels(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    form = NewLabelForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            add_label(project, LabelDetails(form.cleaned_data["key"]))
            return redirect("labels", slug)
    listed = project.labels.listed().annotate(item_count=Count("items")).order_by("position")
    return render_form(request, "annotation/labels.html", form, project=project, labels=listed)


def change_label(request: HttpRequest, slug: str, label_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    label = get_object_or_404(project.labels.listed(), id=label_id)
    form = LabelForm(posted(request), initial=vars(label))
    if form.is_valid():
        with refusals_on(form):
            edit_label(label, form.details())
            messages.success(request, _("Saved."))
            return redirect("labels", slug)
        label.refresh_from_db()
    others = project.labels.active().exclude(id=label.id)
    return render_form(
        request, "annotation/label_settings.html", form, project=project, label=label, others=others
    )


@require_POST
def retire(request: HttpRequest, slug: str, label_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    set_retired(get_object_or_404(project.labels.listed(), id=label_id), "restore" not in request.POST)
    return redirect("labels", slug)


@require_POST
def merge(request: HttpRequest, slug: str, label_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    label = get_object_or_404(project.labels.listed(), id=label_id)
    into = named_label(project.labels.active(), request.POST.get("into", ""))
    merge_label(label, into, signed_in(request.user))
    messages.success(request, _("The labels have been merged."))
    return redirect("labels", slug)


urlpatterns = [
    path("p/<str:slug>/settings/labels/", labels, name="labels"),
    path("p/<str:slug>/settings/labels/<int:label_id>/", change_label, name="label-settings"),
    path("p/<str:slug>/settings/labels/<int:label_id>/retire/", retire, name="retire-label"),
    path("p/<str:slug>/settings/labels/<int:label_id>/merge/", merge, name="merge-label"),
]
