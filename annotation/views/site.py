"""The administrator's list of accounts, and what the list of members shares with it."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST

from annotation.access import administrator, signed_in
from annotation.models import User
from annotation.people.accounts import delete_account, password_link, set_disabled

THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]", "0.0.0.0")


def came_locally(request: HttpRequest) -> bool:
    return split_domain_port(request.get_host())[0] in THIS_MACHINE


def link_to(request: HttpRequest, name: str, secret: str) -> str:
    """The address that this browser came by serves others too, unless it only means "this machine"."""
    public = settings.PUBLIC_URL if came_locally(request) else ""
    return (public or f"{request.scheme}://{request.get_host()}") + reverse(name, args=[secret])


def act_on_account(request: HttpRequest, user: User) -> dict[str, Any]:
    """Does what a button of `account_buttons.html` asks. A new link comes back as a page's context."""
    by, action = signed_in(request.user), request.POST.get("action")
    if action == "reset":
        return {"password_link": link_to(request, "set-password", password_link(user, by)), "holder": user}
    if action in ("disable", "enable"):
        set_disabled(user, action == "disable", by)
        messages.success(request, _("Saved."))
    return {}


@require_GET
def accounts(request: HttpRequest) -> HttpResponse:
    administrator(request.user)
    return _list(request, {})


@require_POST
def change_account(request: HttpRequest, user_id: int) -> HttpResponse:
    by, user = administrator(request.user), get_object_or_404(User, id=user_id)
    if request.POST.get("action") == "delete":
        delete_account(user, by)
        messages.success(request, _("The account has been deleted. Its labels stay."))
    elif made := act_on_account(request, user):
        return _list(request, made)
    return redirect("accounts")


def _list(request: HttpRequest, made: dict[str, Any]) -> HttpResponse:
    people = User.objects.prefetch_related("memberships__project").order_by("username")
    return render(request, "annotation/accounts.html", {"people": people, **made})


urlpatterns = [
    path("accounts/", accounts, name="accounts"),
    path("accounts/<int:user_id>/", change_account, name="change-account"),
]
