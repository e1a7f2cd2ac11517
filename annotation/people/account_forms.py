"""The forms for signing in, setting a password and adding a member."""

from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.utils.translation import gettext_lazy as _

from annotation.forms import RoleForm
from annotation.messages import Refusal
from annotation.people.throttling import begin_attempt, succeed
from annotation.wording import say


class SignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        if self.errors or self.request is None:
            return self.cleaned_data
        try:
            attempt = begin_attempt(self.request, self.cleaned_data["username"])
        except Refusal as refusal:
            raise forms.ValidationError(say(refusal.message)) from None
        cleaned = super().clean()
        succeed(attempt)
        return cleaned


class NewPasswordForm(SetPasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["new_password1"].help_text = _("At least 8 characters.")
        self.fields["new_password2"].help_text = ""


class MemberForm(RoleForm):
    name = forms.CharField(label=_("Account name"), max_length=150)
    field_order = ["name", "role"]
