"""Signing in, joining, and one's own account."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import signed_in
from annotation.forms import AccountForm, TokenForm, posted, render_form
from annotation.invitations import accept, open_invitation
from annotation.models import User
from annotation.tokens import create_token


@login_not_required
def join(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = open_invitation(secret)
    if isinstance(request.user, User):
        if request.method == "POST":
            accept(invitation, request.user)
            return redirect(invitation.project or "projects")
        return render(request, "annotation/join.html", {"invitation": invitation})
    form = AccountForm(posted(request))
    if form.is_valid():
        user = form.save(commit=False)
        accept(invitation, user)
        login(request, user)
        return redirect(invitation.project or "projects")
    return render_form(request, "annotation/join.html", form, invitation=invitation)


def account(request: HttpRequest) -> HttpResponse:
    user = signed_in(request.user)
    form = TokenForm(posted(request))
    secret = None
    if form.is_valid():
        secret, form = create_token(user, form.cleaned_data["name"]), TokenForm()
    return render_form(
        request, "annotation/account.html", form, secret=secret, tokens=user.tokens.order_by("id")
    )


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    signed_in(request.user).tokens.filter(id=token_id).delete()
    return redirect("account")


def change_password(request: HttpRequest) -> HttpResponse:
    form = PasswordChangeForm(signed_in(request.user), posted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password has been changed."))
        return redirect("account")
    return render_form(request, "annotation/password.html", form)


sign_in = LoginView.as_view(
    template_name="annotation/sign_in.html", extra_context={"any_account": User.objects.exists}
)

urlpatterns = [
    path("sign-in/", sign_in, name="sign-in"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
    path("join/<str:secret>/", join, name="join"),
    path("account/", account, name="account"),
    path("account/password/", change_password, name="password"),
    path("account/tokens/<int:token_id>/revoke/", revoke_token, name="revoke-token"),
]
