from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import get_object_or_404, redirect
from django.urls import path, reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import access_project
from annotation.forms import RoleForm, posted, render_form
from annotation.invitations import invite
from annotation.members import change_role, remove_member
from annotation.models import Role

THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]", "0.0.0.0")


def members(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.OWNER)
    form = RoleForm(posted(request))
    # The address that this browser came by serves others too, unless it only means "this machine".
    local = split_domain_port(request.get_host())[0] in THIS_MACHINE
    site = (
        settings.PUBLIC_URL if local and settings.PUBLIC_URL else f"{request.scheme}://{request.get_host()}"
    )
    link = (
        site + reverse("join", args=[invite(project, form.cleaned_data["role"])]) if form.is_valid() else None
    )
    return render_form(
        request,
        "annotation/members.html",
        form,
        project=project,
        link=link,
        unreachable=local and not settings.PUBLIC_URL,
        roles=Role.choices,
        memberships=project.memberships.select_related("user").order_by("-role", "id"),
        invitations=project.invitations.filter(expires__gt=timezone.now()).order_by("id"),
    )


@require_POST
def change_member(request: HttpRequest, slug: str, membership_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.OWNER)
    membership = get_object_or_404(project.memberships, id=membership_id)
    form = RoleForm(request.POST)
    if "remove" in request.POST:
        remove_member(membership)
    elif form.is_valid():
        change_role(membership, form.cleaned_data["role"])
        messages.success(request, _("Saved."))
    return redirect("projects") if membership.user == request.user else redirect("members", slug)


@require_POST
def revoke_invitation(request: HttpRequest, slug: str, invitation_id: int) -> HttpResponse:
    access_project(request.user, slug, Role.OWNER).invitations.filter(id=invitation_id).delete()
    return redirect("members", slug)


urlpatterns = [
    path("p/<str:slug>/settings/members/", members, name="members"),
    path("p/<str:slug>/settings/members/<int:membership_id>/", change_member, name="member"),
    path(
        "p/<str:slug>/settings/invitations/<int:invitation_id>/revoke/",
        revoke_invitation,
        name="revoke-invitation",
    ),
]
