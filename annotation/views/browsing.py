from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.utils.html import format_html_join
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from annotation import browsing
from annotation.access import access_project, signed_in
from annotation.deciding.consensus import rule, withdraw_ruling
from annotation.deciding.resettling import unfinished_resettling
from annotation.labels import named_label
from annotation.models import Item, Project, Role
from annotation.sarcasm_kinds import KINDS, kind_suffix
from annotation.tasks import TASKS


class FilterForm(forms.Form):
    q = forms.CharField(required=False, max_length=browsing.MAX_SEARCH_LENGTH)
    label = forms.CharField(required=False)
    annotator = forms.CharField(required=False)
    state = forms.ChoiceField(required=False, choices=browsing.State.choices)
    page = forms.IntegerField(required=False, min_value=1, max_value=10**8)

    def filters(self, project: Project) -> browsing.Filters:
        chosen = self.cleaned_data
        label = named_label(project.labels.listed(), chosen["label"]) if chosen.get("label") else None
        return browsing.Filters(
            chosen.get("q", ""), label, chosen.get("annotator", ""), chosen.get("state", "")
        )


def browse(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.ANNOTATOR)
    user = signed_in(request.user)
    form = FilterForm(request.GET)
    form.is_valid()
    page, filters = form.cleaned_data.get("page") or 1, form.filters(project)
    context = row_context(project)
    offset = (page - 1) * browsing.PAGE_SIZE
    rows, total = browsing.page_of(project, user, filters, offset, browsing.PAGE_SIZE)
    context |= {
        "filters": filters,
        "problems": [error for errors in form.errors.values() for error in errors],
        "states": [
            state
            for state in browsing.State
            if context["reviewing"] or state not in browsing.REVIEWERS_STATES
        ],
        "annotators": project.annotators.order_by("name") if context["reviewing"] else [],
        "words": browsing.search_words(filters.q),
        "job": unfinished_resettling(project) if project.role >= Role.RESEARCHER else None,
        "rows": rows,
        "veil": browsing.veil_of(user, rows),
        "total": total,
        "first": offset + 1,
        "last": offset + len(rows),
        "previous": page - 1,
        "next": page + 1 if offset + len(rows) < total else None,
    }
    return render(request, "annotation/browse.html", context)


@require_POST
def set_final_label(request: HttpRequest, slug: str, item_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.REVIEWER)
    user = signed_in(request.user)
    item = get_object_or_404(Item.objects.of(project), id=item_id)
    context = row_context(project)
    # A label's id, then its kind if it has one.
    label_id, _, detail = request.POST.get("choice", "now").partition(" ")
    if not label_id:
        withdraw_ruling(project, item, user)
    for label in context["labels"]:
        if str(label.id) == label_id:
            rule(project, item, label, user, detail)
    if "reloading" in request.POST:
        return HttpResponseClientRefresh()
    return render(
        request,
        "annotation/browse_labels.html",
        {**context, "row": browsing.rows(project, user, [item.id])[0]},
    )


def row_context(project: Project) -> dict[str, Any]:
    labels = list(project.labels.listed())
    choices = [
        (label.id, detail, label.name, kind_suffix(detail))
        for label in labels
        for detail in ("", *(KINDS if label.key == TASKS[project.task].label_with_kinds else ()))
        if not label.retired
    ]
    return {
        "project": project,
        "labels": labels,
        # Rendered once, not once a row.
        "choices": format_html_join("", '<option value="{} {}">{}{}</option>', choices),
        "reviewing": browsing.sees_every_label(project),
    }


urlpatterns = [
    path("p/<str:slug>/browse/", browse, name="browse"),
    path("p/<str:slug>/items/<int:item_id>/label/", set_final_label, name="set-final-label"),
]
