"""Signing in, joining, and one's own account."""

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, PasswordChangeForm
from django.contrib.auth.views import LoginView, LogoutView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from annotation.access import signed_in
from annotation.forms import AccountForm, TokenForm, posted, render_form
from annotation.models import User
from annotation.people.account_forms import NewPasswordForm, SignInForm
from annotation.people.accounts import open_password_link, set_password
from annotation.people.invitations import accept, open_invitation
from annotation.people.throttling import remember_browser
from annotation.people.tokens import create_token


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
        return remember_browser(redirect(invitation.project or "projects"), user)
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
        return remember_browser(redirect("account"), signed_in(request.user))
    return render_form(request, "annotation/password.html", form)


@login_not_required
def use_password_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = open_password_link(secret)
    form = NewPasswordForm(link.user, posted(request))
    if form.is_valid():
        user = set_password(link, form.cleaned_data["new_password1"])
        login(request, user)
        return remember_browser(redirect("projects"), user)
    return render_form(request, "annotation/set_password.html", form, holder=link.user)


class SignInView(LoginView):
    template_name = "annotation/sign_in.html"
    extra_context = {"any_account": User.objects.exists}
    form_class = SignInForm

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        return remember_browser(super().form_valid(form), signed_in(form.get_user()))


urlpatterns = [
    path("sign-in/", SignInView.as_view(), name="sign-in"),
    path("sign-out/", login_not_required(LogoutView.as_view()), name="sign-out"),
    path("join/<str:secret>/", join, name="join"),
    path("password/<str:secret>/", use_password_link, name="set-password"),
    path("account/", account, name="account"),
    path("account/password/", change_password, name="password"),
    path("account/tokens/<int:token_id>/revoke/", revoke_token, name="revoke-token"),
]
