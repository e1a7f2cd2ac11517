from dataclasses import dataclass
from typing import Any

from django import template

from annotation.messages import Message, Refusal
from annotation.models import Job, Project
from modeling.families import family_of
from modeling.methods.method import Method
from modeling.methods.parameters import Parameter
from modeling.methods.registry import methods_for
from modeling.runs.retraining import retrain_every
from modeling.runs.training import KIND

register = template.Library()


@dataclass(frozen=True)
class Panel:
    methods: list[Method]
    every: int
    job: Job | None
    shortage: Message | None

    @property
    def failed(self) -> dict[str, Any]:
        """The recipe of a run that failed, which the form offers for mending."""
        return self.job.parameters if self.job and self.job.state == Job.State.FAILED else {}

    @property
    def chosen(self) -> Method | None:
        """The one that failed, else the first that can run now, so that the button works without a choice."""
        if again := [method for method in self.methods if method.name == self.failed.get("method")]:
            return again[0]
        ready = [method for method in self.methods if not (self.shortage and method.learns)]
        return next(iter(ready or self.methods), None)

    @property
    def forms(self) -> list[tuple[Method, list[tuple[Parameter, Any]]]]:
        """Each method, with each parameter and the value to show for it."""
        typed = {self.failed.get("method"): self.failed.get("parameters", {})}
        return [
            (
                method,
                [
                    (each, typed.get(method.name, {}).get(each.name, each.default))
                    for each in method.parameters
                ],
            )
            for method in self.methods
        ]


@register.simple_tag
def retrain_panel(project: Project, followed: Job | None) -> Panel:
    """The job to show is one under way, else the one just followed, else the last if it failed."""
    jobs = project.jobs.filter(kind=KIND).order_by("id")
    job = jobs.filter(state__in=Job.UNFINISHED).first() or followed or None
    if job is None and (last := jobs.last()) and last.state == Job.State.FAILED:
        job = last
    family = family_of(project)
    methods, shortage = methods_for(family.kind), None
    try:
        family.call("check", project, methods[0], methods[0].settle({}))
    except Refusal as refusal:
        shortage = refusal.message
    return Panel(methods, retrain_every(project), job, shortage)
