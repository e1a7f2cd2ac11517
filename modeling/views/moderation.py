"""The live filter's pages for the monitor, the rulings and the webhook."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.access import access_project, signed_in
from annotation.forms import posted, refusals_on
from annotation.messages import Refusal
from annotation.models import Item, Role
from modeling.api.monitor import MonitorSerializer
from modeling.moderation import feed, monitor, webhooks
from modeling.moderation.ruling import undo_moderation

RANGES = {1: _("24 hours"), 7: _("7 days"), 30: _("30 days"), 365: _("1 year")}
LARGEST_ID = 2**63 - 1


class WebhookForm(forms.Form):
    url = forms.CharField(
        label=_("Your forum's address for rulings"),
        max_length=webhooks.MAX_URL_LENGTH,
        widget=forms.URLInput({"placeholder": "https://forum.example/miwake"}),
    )
    new_secret = forms.BooleanField(label=_("Make a new signing secret"), required=False)


class RulingsForm(forms.Form):
    only = forms.ChoiceField(choices=[(key, key) for key in feed.FILTERS], required=False)
    before = forms.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)


class CursorForm(forms.Form):
    cursor = forms.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)


def watch(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    days = next((days for days in RANGES if str(days) == request.GET.get("days")), monitor.DAYS)
    found = monitor.monitor(project, days)
    context = {
        "project": project,
        "monitor": found,
        "total": found.total,
        "periods": MonitorSerializer(found).data["periods"],
        "days": days,
        "ranges": RANGES.items(),
        "drifting": (found.drift or 0) > monitor.LARGE_DRIFT,
        "used": project.traffic.exists(),
        "median_wait": _spoken(found.total.median_wait),
        "oldest_wait": _spoken(found.oldest_wait),
    }
    return render(request, "modeling/moderation/monitor.html", context)


def webhook(request: HttpRequest, slug: str) -> HttpResponse:
    project, user = access_project(request.user, slug, Role.RESEARCHER), signed_in(request.user)
    if request.method == "POST":
        webhooks.require_administrator(user)
    delivery, secret = webhooks.delivery_of(project, user), None
    form = WebhookForm(posted(request), initial={"url": delivery.url if delivery else ""})
    if form.is_valid():
        with refusals_on(form):
            if not (secret := webhooks.set_webhook(project, by=user, **form.cleaned_data)):
                messages.success(request, _("Saved."))
                return redirect("webhook", slug)
            delivery, form = (
                webhooks.delivery_of(project, user),
                WebhookForm(initial={"url": form["url"].data}),
            )
    listing = RulingsForm(request.GET)
    asked = listing.cleaned_data if listing.is_valid() else {}
    rulings = feed.latest_rulings(project, **asked)
    items = Item.objects.published(project).filter(
        post_id__in=[each.post_id for _event, each in rulings if each]
    )
    item_of = dict(items.order_by("-id").values_list("post_id", "id"))
    labels = {label.key: label for label in project.labels.listed()}
    context = {
        "project": project,
        "form": form,
        "secret": secret,
        "delivery": delivery,
        "stuck": feed.events_after(project, delivery.cursor, 1) if delivery and delivery.failures else [],
        "only": asked.get("only", ""),
        "rulings": [
            (event, each, labels.get(event.data["label"]), each and item_of.get(each.post_id))
            for event, each in rulings
        ],
        "older": rulings[-1][0].id if len(rulings) == feed.SHOWN else None,
    }
    return render(request, "modeling/moderation/webhook.html", context, status=422 if form.errors else 200)


@require_POST
def remove_webhook(request: HttpRequest, slug: str) -> HttpResponse:
    webhooks.remove_webhook(access_project(request.user, slug, Role.RESEARCHER), signed_in(request.user))
    return redirect("webhook", slug)


@require_POST
def retry_webhook(request: HttpRequest, slug: str) -> HttpResponse:
    webhooks.retry_now(access_project(request.user, slug, Role.RESEARCHER), skip=_cursor(request))
    return redirect("webhook", slug)


@require_POST
def reopen(request: HttpRequest, slug: str, submission_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    undo_moderation(project, submission_id, _cursor(request) or 0, signed_in(request.user))
    messages.success(request, _("Ruling undone"))
    return redirect("webhook", slug)


def _cursor(request: HttpRequest) -> int | None:
    form = CursorForm(request.POST)
    if not form.is_valid():
        raise Refusal("Reload the page, and try again.")
    return int(form.cleaned_data["cursor"] or 0) or None


def _spoken(seconds: float | None) -> str:
    if seconds is None:
        return "—"
    if seconds < 90:
        return _("%(number)s s") % {"number": round(seconds)}
    if seconds < 5400:
        return _("%(number)s min") % {"number": round(seconds / 60)}
    return _("%(number)s h") % {"number": round(seconds / 3600, 1)}


FILTER = "p/<str:slug>/filter/"
urlpatterns = [
    path(FILTER + "monitor/", watch, name="monitor"),
    path(FILTER + "webhook/", webhook, name="webhook"),
    path(FILTER + "webhook/remove/", remove_webhook, name="remove-webhook"),
    path(FILTER + "webhook/retry/", retry_webhook, name="retry-webhook"),
    path(FILTER + "submissions/<int:submission_id>/undo/", reopen, name="undo-moderation"),
]
