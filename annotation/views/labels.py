from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import access_project, signed_in
from annotation.forms import LabelForm, NewLabelForm, posted, refusals_on, render_form
from annotation.labels import (
    MAX_NAME_LENGTH,
    LabelDetails,
    add_label,
    edit_label,
    merge_label,
    named_label,
    set_retired,
)
from annotation.models import Label, Role

# In the task attribution every author is a label, so there can be thousands.
LABELS_A_PAGE = 50


def labels(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    form = NewLabelForm(posted(request))
    if form.is_valid():
        with refusals_on(form):
            return _back_to(add_label(project, LabelDetails(form.cleaned_data["key"])))
    listed = project.labels.listed()
    if wanted := request.GET.get("q", "").strip()[:MAX_NAME_LENGTH]:
        listed = listed.filter(
            Q(key__icontains=wanted) | Q(name_ja__icontains=wanted) | Q(name_en__icontains=wanted)
        )
    counted = listed.annotate(item_count=Count("items")).order_by("position", "id")
    page = Paginator(counted, LABELS_A_PAGE).get_page(request.GET.get("page"))
    numbers = page.paginator.get_elided_page_range(page.number)
    return render_form(
        request, "annotation/labels.html", form, project=project, page=page, numbers=numbers, wanted=wanted
    )


def change_label(request: HttpRequest, slug: str, label_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    label = get_object_or_404(project.labels.listed(), id=label_id)
    form = LabelForm(posted(request), initial=vars(label))
    if form.is_valid():
        with refusals_on(form):
            edit_label(label, form.details())
            messages.success(request, _("Saved."))
            return _back_to(label)
        label.refresh_from_db()
    others = project.labels.active().exclude(id=label.id)
    return render_form(
        request, "annotation/label_settings.html", form, project=project, label=label, others=others
    )


@require_POST
def retire(request: HttpRequest, slug: str, label_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    label = get_object_or_404(project.labels.listed(), id=label_id)
    set_retired(label, "restore" not in request.POST)
    return _back_to(label)


@require_POST
def merge(request: HttpRequest, slug: str, label_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    label = get_object_or_404(project.labels.listed(), id=label_id)
    into = named_label(project.labels.active(), request.POST.get("into", ""))
    merge_label(label, into, signed_in(request.user))
    messages.success(request, _("The labels have been merged."))
    return redirect("labels", slug)


def _back_to(label: Label) -> HttpResponse:
    before = label.project.labels.listed().filter(position__lt=label.position).count() // LABELS_A_PAGE
    return redirect(
        reverse("labels", args=[label.project.slug], query={"page": before + 1} if before else None)
    )


urlpatterns = [
    path("p/<str:slug>/settings/labels/", labels, name="labels"),
    path("p/<str:slug>/settings/labels/<int:label_id>/", change_label, name="label-settings"),
    path("p/<str:slug>/settings/labels/<int:label_id>/retire/", retire, name="retire-label"),
    path("p/<str:slug>/settings/labels/<int:label_id>/merge/", merge, name="merge-label"),
]
