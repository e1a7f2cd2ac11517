"""The forms of the account and settings pages, and the two steps that every form's view takes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth.forms import UserCreationForm
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from annotation.labels import COLOUR, LabelDetails
from annotation.messages import Refusal
from annotation.models import Role, User
from annotation.tasks import TASKS
from annotation.wording import say


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def render_form(request: HttpRequest, template: str, form: forms.BaseForm, **context: Any) -> HttpResponse:
    return render(request, template, {"form": form, **context}, status=422 if form.errors else 200)


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Shows a refusal above what the user typed, instead of on a page of its own."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, say(refusal.message))


class AccountForm(UserCreationForm):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": _("Shown beside your labels. No spaces.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = _("At least 8 characters.")
        self.fields["password2"].help_text = ""


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=100)


class NewProjectForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100, widget=forms.TextInput({"autofocus": True}))
    task = forms.ChoiceField(choices=[(key, task.name) for key, task in TASKS.items()], initial="harmful")
    labels = forms.CharField(
        label=_("Labels"),
        help_text=_("One a line. Leave it empty to take them from the file."),
        required=False,
        widget=forms.Textarea({"rows": 3}),
    )

    def typed_labels(self) -> list[str]:
        lines = self.cleaned_data["labels"].splitlines() if self.cleaned_data["task"] == "custom" else []
        return [line for line in lines if line.strip()]


class ProjectForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=100)


class LabelForm(forms.Form):
    key = forms.CharField(label=_("Key"), help_text=_("Exports, commands and the API use this name."))
    name_ja = forms.CharField(label=_("Japanese name"), required=False)
    name_en = forms.CharField(label=_("English name"), required=False)
    hotkey = forms.CharField(label=_("Hotkey"), max_length=1, required=False)
    colour = forms.RegexField(COLOUR, label=_("Colour"), widget=forms.ColorInput)
    trains = forms.BooleanField(label=_("Train models on this label"), required=False)
    harmful = forms.BooleanField(label=_("This label marks abuse"), required=False)

    def details(self) -> LabelDetails:
        return LabelDetails(**self.cleaned_data)


class NewLabelForm(forms.Form):
    key = forms.CharField(label=_("New label"))


class GuidelinesForm(forms.Form):
    text = forms.CharField(
        label=_("Guidelines"),
        help_text=_("Saving makes a new version, and shows annotators what changed."),
        required=False,
        widget=forms.Textarea({"rows": 14}),
    )


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(label=_("Role"), choices=Role.choices, coerce=lambda role: Role(int(role)))
