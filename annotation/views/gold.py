from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from annotation import browsing
from annotation.access import access_project, signed_in
from annotation.deciding import gold
from annotation.deciding.gold_results import gold_results
from annotation.messages import Refusal
from annotation.models import Item, Role
from annotation.wording import say


def _cleaned(field: forms.Field, value: str | None) -> Any:
    try:
        return field.clean(value)
    except forms.ValidationError as error:
        raise Refusal("That cannot be used: %(cause)s", cause=" ".join(error.messages)) from None


def _back(request: HttpRequest, slug: str) -> HttpResponse:
    """To the same search and page."""
    return redirect(reverse("gold", args=[slug], query=request.GET))


@require_safe
def gold_page(request: HttpRequest, slug: str) -> HttpResponse:
    project, user = access_project(request.user, slug, Role.RESEARCHER), signed_in(request.user)
    query = _cleaned(
        forms.CharField(required=False, max_length=browsing.MAX_SEARCH_LENGTH), request.GET.get("q")
    )
    results = gold_results(project)
    page = Paginator(results, browsing.PAGE_SIZE).get_page(request.GET.get("page"))
    rows = {row.item.id: row for row in browsing.rows(project, user, [each.gold.item_id for each in page])}
    practice = sum(result.gold.practice for result in results)
    context = {
        "project": project,
        "query": query,
        "candidates": gold.candidates(project, user, query) if query else [],
        "page": page,
        "results": [(result, rows[result.gold.item_id]) for result in page if result.gold.item_id in rows],
        "practice": practice,
        "checks": len(results) - practice,
        "doubtful": sum(result.doubtful for result in results),
        "limits": gold,
    }
    return render(request, "annotation/gold.html", context)


@require_POST
def gold_item(request: HttpRequest, slug: str, item_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    item = get_object_or_404(Item.objects.of(project), id=item_id)
    if "remove" in request.POST:
        for each in project.gold.filter(item=item):
            gold.remove_gold(each)
        messages.success(request, _("Removed from the gold items. Its final label stays."))
    else:
        # A browser counts a line break as one character, and sends two.
        explanation = _cleaned(forms.CharField(required=False), request.POST.get("explanation"))
        practice = request.POST.get("use") == "practice"
        gold.make_gold(project, item, signed_in(request.user), practice, explanation.replace("\r\n", "\n"))
        messages.success(request, _("The gold item is saved."))
    return _back(request, slug)


@require_POST
def gold_sample(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    count, practice = _cleaned(forms.IntegerField(), request.POST.get("count")), request.POST.get("use")
    try:
        added = gold.sample_gold(project, count, signed_in(request.user), practice == "practice")
    except Refusal as refusal:
        messages.error(request, say(refusal.message))
    else:
        messages.success(request, _("Gold items added: %(count)s.") % {"count": len(added)})
    return _back(request, slug)


@require_POST
def gold_settings(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    gold.set_check_every(project, _cleaned(forms.IntegerField(), request.POST.get("check_every")))
    messages.success(request, _("Saved."))
    return _back(request, slug)


urlpatterns = [
    path("p/<str:slug>/team/gold/", gold_page, name="gold"),
    path("p/<str:slug>/team/gold/<int:item_id>/", gold_item, name="gold-item"),
    path("p/<str:slug>/team/gold/sample/", gold_sample, name="gold-sample"),
    path("p/<str:slug>/team/gold/settings/", gold_settings, name="gold-settings"),
]
