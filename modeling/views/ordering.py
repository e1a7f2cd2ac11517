"""What to label next: the queue's order, finding the first examples, and a run's random sample."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from annotation.access import access_project, signed_in
from annotation.forms import posted, refusals_on, render_form
from annotation.models import Label, Project, Role
from modeling.models.ordering import Order
from modeling.ordering import seeds
from modeling.ordering.sample import random_sample
from modeling.ordering.starting import order_of, set_order
from modeling.ordering.status import status_of
from modeling.runs.labelled import training_labels
from modeling.runs.results import classes_of

HELP = {
    Order.UNCERTAIN: _("What the model is least sure of, without near repeats. It needs the fewest labels."),
    Order.LIKELIEST: _("What the model most expects to have a label. It gathers examples of a rare one."),
    Order.RANDOM: _("A fair sample, for measuring how common each label is."),
    Order.FILE: _("As imported, so that a thread is read from top to bottom."),
}


class OrderForm(forms.Form):
    order = forms.ChoiceField(choices=Order.choices)
    label: "forms.ModelChoiceField[Label]" = forms.ModelChoiceField(
        None, label=_("Positive label"), required=False, empty_label=_("Those that mark abuse, or the rarest")
    )

    def __init__(self, project: Project, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["label"]
        field.queryset, field.label_from_instance = training_labels(project), lambda label: label.name


class SearchForm(forms.Form):
    words = forms.CharField(
        label=_("Words, one a line"), required=False, widget=forms.Textarea({"rows": 3, "lang": "ja"})
    )
    insults = forms.BooleanField(label=_("Add the starter list of insults"), required=False)
    text = forms.CharField(
        label=_("An example's text"),
        required=False,
        max_length=seeds.MAX_CHARACTERS,
        widget=forms.Textarea({"rows": 3, "lang": "ja"}),
    )
    post = forms.CharField(label=_("Or a post's id"), required=False, max_length=1000)

    def query(self) -> seeds.Query:
        return seeds.Query(**self.cleaned_data | {"words": self.cleaned_data["words"].splitlines()})


@require_http_methods(["GET", "HEAD", "POST"])
def queue_order(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    chosen = order_of(project)
    form = OrderForm(project, posted(request), initial={"order": chosen.order, "label": chosen.label_id})
    if form.is_valid():
        with refusals_on(form):
            set_order(project, **form.cleaned_data, by=signed_in(request.user))
            return redirect("queue-order", slug)
    orders = [(order, HELP[order]) for order in Order]
    template = "modeling/ordering/order.html"
    return render_form(request, template, form, project=project, orders=orders, queue=status_of(project))


@require_http_methods(["GET", "HEAD", "POST"])
def seed_search(request: HttpRequest, slug: str, job_id: int | None = None) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    job = None if job_id is None else get_object_or_404(project.jobs, kind=seeds.SEARCH, id=job_id)
    initial = job and job.parameters | {"words": "\n".join(job.parameters["words"])}
    form = SearchForm(posted(request), initial=initial or {"post": request.GET.get("post", "")})
    if form.is_valid():
        with refusals_on(form):
            return redirect(
                "seed-finds", slug, seeds.start_search(project, form.query(), signed_in(request.user)).id
            )
    finds = job and seeds.finds(job)
    return render_form(request, "modeling/ordering/seeds.html", form, project=project, job=job, finds=finds)


@require_POST
def first_in_queue(request: HttpRequest, slug: str) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    if "withdraw" in request.POST:
        seeds.withdraw_seeds(project)
    else:
        ids = [int(each) for each in request.POST.getlist("item") if each.isdecimal() and len(each) < 19]
        messages.success(
            request, _("Put first in the queue: %(count)s.") % {"count": seeds.put_first(project, ids)}
        )
    return redirect("queue-order", slug)


@require_safe
def run_sample(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    project = access_project(request.user, slug, Role.RESEARCHER)
    run = get_object_or_404(project.runs, number=number)
    sample = random_sample(run)
    rows = sample and list(zip(classes_of(run), sample.classes, strict=False))
    return render(
        request,
        "modeling/ordering/sample.html",
        {"project": project, "run": run, "sample": sample, "rows": rows},
    )


urlpatterns = [
    path("p/<str:slug>/team/order/", queue_order, name="queue-order"),
    path("p/<str:slug>/team/order/search/", seed_search, name="seed-search"),
    path("p/<str:slug>/team/order/search/<int:job_id>/", seed_search, name="seed-finds"),
    path("p/<str:slug>/team/order/first/", first_in_queue, name="first-in-queue"),
    path("p/<str:slug>/runs/<int:number>/random-sample/", run_sample, name="run-random-sample"),
]
