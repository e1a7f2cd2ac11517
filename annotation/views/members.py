from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import access_project, signed_in
from annotation.forms import RoleForm, posted, refusals_on
from annotation.models import Project, Role
from annotation.people.account_forms import MemberForm
from annotation.people.accounts import managed_by
from annotation.people.invitations import invite
from annotation.people.members import add_member, change_role, remove_member
from annotation.views.site import act_on_account, came_locally, link_to

ADDING_IDS = "add_%s"


def members(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.OWNER)
    form = RoleForm(posted(request))
    link = link_to(request, "join", invite(project, form.cleaned_data["role"])) if form.is_valid() else None
    return _page(request, project, form=form, link=link)


@require_POST
def add(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.OWNER)
    form = MemberForm(request.POST, auto_id=ADDING_IDS)
    if form.is_valid():
        with refusals_on(form):
            membership, secret = add_member(project, **form.cleaned_data, by=signed_in(request.user))
            if not secret:
                return redirect("members", slug)
            link = link_to(request, "set-password", secret)
            return _page(request, project, password_link=link, holder=membership.user)
    return _page(request, project, adding=form)


def _page(request: HttpRequest, project: Project, **shown: Any) -> HttpResponse:
    memberships = project.memberships.select_related("user").order_by("-role", "id")
    managed = set(
        managed_by(signed_in(request.user)).filter(memberships__project=project).values_list("id", flat=True)
    )
    context: dict[str, Any] = {
        "project": project,
        "form": RoleForm(),
        "adding": MemberForm(auto_id=ADDING_IDS),
        "unreachable": came_locally(request) and not settings.PUBLIC_URL,
        "roles": Role.choices,
        "memberships": [(each, each.user_id in managed) for each in memberships],
        "invitations": project.invitations.filter(expires__gt=timezone.now()).order_by("id"),
        **shown,
    }
    failed = context["form"].errors or context["adding"].errors
    return render(request, "annotation/members.html", context, status=422 if failed else 200)


@require_POST
def change_member(request: HttpRequest, slug: str, membership_id: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.OWNER)
    membership = get_object_or_404(project.memberships, id=membership_id)
    form = RoleForm(request.POST)
    if "remove" in request.POST:
        remove_member(membership)
    elif "action" in request.POST:
        if made := act_on_account(request, membership.user):
            return _page(request, project, **made)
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
    path("p/<str:slug>/settings/members/add/", add, name="add-member"),
    path("p/<str:slug>/settings/members/<int:membership_id>/", change_member, name="member"),
    path(
        "p/<str:slug>/settings/invitations/<int:invitation_id>/revoke/",
        revoke_invitation,
        name="revoke-invitation",
    ),
]
