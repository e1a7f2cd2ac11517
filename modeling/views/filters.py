"""The live filter's Set-up page."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from annotation.access import access_project
from annotation.forms import posted, refusals_on
from annotation.messages import Refusal
from annotation.models import Project, Role
from annotation.wording import say
from modeling.models.filters import POSTS_A_MINUTE
from modeling.serving import tokens
from modeling.serving.categories import CATEGORIES, OPENAI, PERSPECTIVE
from modeling.serving.choices import category_labels, change_filter, filter_settings, require_filter
from modeling.serving.filters import filter_of
from modeling.serving.screening import checked, scoring_filter, screen_with
from modeling.serving.snippets import EXAMPLE, snippets
from modeling.word_lists import words_of

FEW_TESTED = 100


class LabelsField(forms.ModelMultipleChoiceField):
    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except OverflowError:  # SQLite cannot even look for so large a number.
            raise forms.ValidationError(self.error_messages["invalid_list"]) from None


class FilterForm(forms.Form):
    watch_only = forms.BooleanField(
        label=_("Watch only"),
        required=False,
        help_text=_(
            "Every post is allowed. Submitted posts are still collected, so you can try the filter safely."
        ),
    )
    sample_percent = forms.FloatField(
        label=_("Allowed posts to check too (%)"),
        min_value=0,
        max_value=100,
        help_text=_("Moderators also get this share of the allowed posts, so that misses are measured."),
    )

    def __init__(self, project: Project, data: QueryDict | None = None) -> None:
        chosen = filter_settings(project)
        held = chosen.held_labels()
        initial = {
            "held": held,
            "watch_only": chosen.watch_only,
            "sample_percent": f"{chosen.sample_percent:g}",
        }
        super().__init__(data, initial=initial)
        self.fields["held"] = LabelsField(project.labels.listed(), required=False)


class CategoriesForm(forms.Form):
    def __init__(self, project: Project, data: QueryDict) -> None:
        super().__init__(data)
        for name in CATEGORIES:
            self.fields[name] = LabelsField(project.labels.listed(), required=False)


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=tokens.MAX_NAME_LENGTH, required=False)
    posts_a_minute = forms.IntegerField(
        label=_("Limit, in posts a minute"),
        min_value=1,
        max_value=tokens.MAX_POSTS_A_MINUTE,
        initial=POSTS_A_MINUTE,
    )


def set_up(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    form = FilterForm(project, posted(request))
    if form.is_valid():
        change_filter(project, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("filter", slug)
    return _page(request, project, form=form)


@require_POST
def map_categories(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    form = CategoriesForm(project, request.POST)
    if not form.is_valid():
        raise Refusal("The labels have changed. Reload the page, and choose again.")
    change_filter(project, categories=form.cleaned_data)
    messages.success(request, _("Saved."))
    return redirect("filter", slug)


def new_token(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    require_filter(project)
    # Changing the language reloads the address that showed the token.
    if request.method != "POST":
        return redirect("filter", slug)
    form = TokenForm(request.POST)
    if form.is_valid():
        with refusals_on(form):
            return _page(request, project, secret=tokens.create_token(project, **form.cleaned_data)[1])
    return _page(request, project, token_form=form)


@require_POST
def revoke_token(request: HttpRequest, slug: str, token_id: int) -> HttpResponse:
    tokens.revoke_token(access_project(request.user, slug, Role.RESEARCHER), token_id)
    return redirect(reverse("filter", args=[slug]) + "#tokens")


@require_POST
def try_post(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    (found,) = screen_with(scoring_filter(project), checked([request.POST.get("text", "")]))
    label = project.labels.listed().filter(key=found.label or "").first()
    return render(request, "modeling/serving/tried.html", {"found": found, "label": label})


def _page(
    request: HttpRequest,
    project: Project,
    form: FilterForm | None = None,
    token_form: TokenForm | None = None,
    secret: str = "",
) -> HttpResponse:
    form, token_form = form or FilterForm(project), token_form or TokenForm()
    chosen = filter_settings(project)
    held, mapped = chosen.held_labels(), category_labels(chosen)
    lists = [(label, len(words_of(label))) for label in held if not label.retired]
    url = settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
    context = {
        "project": project,
        "form": form,
        "token_form": token_form,
        "secret": secret,
        "labels": [label for label in project.labels.listed() if label.trains or label in held],
        "ticked": [str(value) for value in form["held"].value()],
        "lists": lists,
        "has_words": any(count for _label, count in lists),
        "protocols": [
            (protocol, [(name, mapped[name]) for name in names])
            for protocol, names in (("OpenAI", OPENAI), ("Perspective", PERSPECTIVE))
        ],
        "tokens": project.scoring_tokens.all(),
        "snippets": snippets(project, url, secret or "TOKEN"),
        "example": EXAMPLE,
        "unreachable": not settings.PUBLIC_URL,
        **_standing(project),
    }
    return render(
        request,
        "modeling/serving/set_up.html",
        context,
        status=422 if form.errors or token_form.errors else 200,
    )


def _standing(project: Project) -> dict[str, Any]:
    """A damaged model must not shut the page on which tokens are revoked."""
    try:
        current = filter_of(project)
    except Refusal as refusal:
        return {"obstacle": say(refusal.message)}
    run = project.runs.filter(number=current.decider.run or 0).first() if current.decider else None
    return {
        "current": current,
        "run": run,
        "barely_tested": run and run.figures and run.figures["support"] < FEW_TESTED,
        "obstacle": current.obstacle and say(current.obstacle),
    }


FILTER = "p/<str:slug>/filter/"
urlpatterns = [
    path(FILTER, set_up, name="filter"),
    path(FILTER + "categories/", map_categories, name="filter-categories"),
    path(FILTER + "try/", try_post, name="filter-try"),
    path(FILTER + "tokens/", new_token, name="new-scoring-token"),
    path(FILTER + "tokens/<int:token_id>/revoke/", revoke_token, name="revoke-scoring-token"),
]
