from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import access_project, signed_in
from annotation.examples import Use, keep_ruling, remove_example
from annotation.gold import MAX_EXPLANATION_LENGTH
from annotation.history import history
from annotation.messages import Refusal
from annotation.models import Item, Role
from annotation.models.reviewing import Dispute
from annotation.reviewing import MAX_PASSED, cases, draw_cases, queue_sizes
from annotation.sarcasm_kinds import KINDS
from annotation.tasks import TASKS
from annotation.views.browsing import row_context

KEEPING = {"uses": Use, "max_explanation": MAX_EXPLANATION_LENGTH}


class DrawForm(forms.Form):
    reason = forms.TypedChoiceField(
        choices=Dispute.Reason.choices, coerce=int, empty_value=None, required=False
    )
    passed = forms.RegexField(rf"^\d{{1,18}}(,\d{{1,18}}){{0,{MAX_PASSED - 1}}}$", required=False)
    closing = forms.BooleanField(required=False)


class KeepForm(forms.Form):
    use = forms.ChoiceField(choices=Use.choices)
    explanation = forms.CharField(required=False)


def review(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.REVIEWER)
    with_kinds = TASKS[project.task].label_with_kinds
    context = {
        "project": project,
        "labels": project.labels.active(),
        "with_kinds": with_kinds,
        "kinds": KINDS.values() if with_kinds else (),
        "sizes": queue_sizes(project).items(),
        "reason": next(
            (each for each in Dispute.Reason if each.name.lower() == request.GET.get("only")), None
        ),
    }
    return render(request, "annotation/review.html", context | KEEPING)


@require_POST
def review_cases(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.REVIEWER)
    form = DrawForm(request.POST)
    if not form.is_valid():
        raise Refusal("Reload the page, and try again.")
    passed = [int(item_id) for item_id in form.cleaned_data.pop("passed").split(",") if item_id]
    drawn = draw_cases(project, signed_in(request.user), passed=passed, **form.cleaned_data)
    context = {"project": project, "cases": drawn, "sizes": queue_sizes(project).items()}
    return render(request, "annotation/review_cases.html", context)


def item_history(request: HttpRequest, slug: str, item_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.REVIEWER)
    item = get_object_or_404(Item.objects.of(project), id=item_id)
    [case] = cases(project, signed_in(request.user), [item.id])
    context = {"case": case, "row": case.row, "item": item, "events": history(project, item)}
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
