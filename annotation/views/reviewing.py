from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import access_project, signed_in
from annotation.api.exposure import ExposureSerializer
from annotation.browsing import veil_of
from annotation.deciding.examples import Use, keep_ruling, remove_example
from annotation.deciding.gold import MAX_EXPLANATION_LENGTH
from annotation.deciding.history import history
from annotation.deciding.reviewing import (
    HAND,
    MAX_PASSED,
    REASONS,
    cases,
    draw_cases,
    draw_earlier,
    likely_abuse,
    tabs,
)
from annotation.labelling.exposure import exposure_of
from annotation.messages import Refusal
from annotation.models import Item, Role
from annotation.sarcasm_kinds import KINDS
from annotation.tasks import TASKS
from annotation.views.browsing import row_context

KEEPING = {"uses": Use, "max_explanation": MAX_EXPLANATION_LENGTH}


class PassedField(forms.RegexField):
    def __init__(self) -> None:
        super().__init__(rf"^\d{{1,18}}(,\d{{1,18}}){{0,{MAX_PASSED - 1}}}$", required=False)

    def clean(self, value: Any) -> list[int]:
        return [int(id_) for id_ in super().clean(value).split(",") if id_]


class DrawForm(forms.Form):
    only = forms.SlugField(required=False)
    passed = PassedField()
    passed_posts = PassedField()
    closing = forms.BooleanField(required=False)


class KeepForm(forms.Form):
    use = forms.ChoiceField(choices=Use.choices)
    explanation = forms.CharField(required=False)


def review(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.REVIEWER)
    with_kinds, labels, every_tab = (
        TASKS[project.task].label_with_kinds,
        project.labels.active(),
        tabs(project),
    )
    context = {
        "project": project,
        "labels": labels,
        "with_kinds": with_kinds,
        "kinds": KINDS.values() if with_kinds else (),
        "tabs": every_tab,
        "only": next((tab.key for tab in every_tab if tab.key == request.GET.get("only")), ""),
        # A label may have D, but never M.
        "delete_key": "m" if any(label.hotkey == "d" for label in labels) else "d",
        "exposure": ExposureSerializer(exposure_of(request.user.pk)).data,
    }
    return render(request, "annotation/review.html", context | KEEPING)


@require_POST
def review_cases(request: HttpRequest, slug: str) -> HttpResponse:
    project, reviewer = access_project(request.user, slug, Role.REVIEWER), signed_in(request.user)
    form = DrawForm(request.POST)
    if not form.is_valid():
        raise Refusal("Reload the page, and try again.")
    only, passed, passed_posts, closing = (form.cleaned_data[name] for name in form.fields)
    earlier = draw_earlier(project, reviewer, only, passed_posts, closing)
    no_room = len(earlier) >= HAND or (only and only not in REASONS)
    drawn = draw_cases(project, reviewer, REASONS.get(only), passed, closing or bool(no_room))
    context = {
        "project": project,
        "earlier": earlier,
        "cases": drawn,
        "likely_abuse": likely_abuse(reviewer, drawn),
        "tabs": tabs(project),
    }
    return render(request, "annotation/review_cases.html", context)


def item_history(request: HttpRequest, slug: str, item_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.REVIEWER)
    item = get_object_or_404(Item.objects.of(project), id=item_id)
    [case] = cases(project, signed_in(request.user), [item.id])
    context = {"case": case, "row": case.row, "item": item, "events": history(project, item)}
    context["veil"] = veil_of(signed_in(request.user), [case.row])
    return render(request, "annotation/item_history.html", row_context(project) | context | KEEPING)


@require_POST
def keep(request: HttpRequest, slug: str, item_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.REVIEWER)
    item = get_object_or_404(Item.objects.of(project), id=item_id)
    form = KeepForm(request.POST)
    if "remove" in request.POST:
        remove_example(project, item.id)
    elif form.is_valid():
        keep_ruling(project, item, by=signed_in(request.user), **form.cleaned_data)
    else:
        raise Refusal("Reload the page, and try again.")
    messages.success(request, _("Saved."))
    if request.POST.get("remove") == "guidelines":
        return redirect("guidelines", slug)
    return redirect("item-history", slug, item.id)


urlpatterns = [
    path("p/<str:slug>/review/", review, name="review-queue"),
    path("p/<str:slug>/review/cases/", review_cases, name="review-cases"),
    path("p/<str:slug>/items/<int:item_id>/", item_history, name="item-history"),
    path("p/<str:slug>/items/<int:item_id>/keep/", keep, name="keep-ruling"),
]
