"""Previewing and erasing for a page or the API. Both read every post, so a large project gets a job.

The job holds ids, and so never the name or the text that is to go.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any

from annotation.erasing.erasing import erase
from annotation.erasing.finding import Request, Traces, asked_for, find_traces
from annotation.jobs import Progress, queue_job
from annotation.messages import Message, Refusal
from annotation.models import Job, Project, User
from annotation.models.erasures import Erasure

KIND = "erasure"
AT_ONCE = 10_000
SHOWN = 5


@dataclass(frozen=True)
class Findings:
    counts: dict[str, int]
    # The numbers of the runs that read the text.
    runs: list[int]
    seal: str
    # The first few ids of `Traces.posts`, `copies` and `quoting`.
    shown: list[list[int]]
    # Null in a preview.
    erasure: int | None = None

    @classmethod
    def of(cls, traces: Traces) -> "Findings":
        shown = [[post.id for post in some[:SHOWN]] for some in (traces.posts, traces.copies, traces.quoting)]
        return cls(traces.counts(), traces.runs, traces.seal, shown)


def start_erasure(
    project: Project, request: Request, by: User | None, confirm: bool, seal: str | None = None
) -> Findings | Job:
    """Without `confirm`, only a preview."""
    if not project.posts.all()[AT_ONCE:].exists():
        traces = find_traces(project, request)
        found = Findings.of(traces)
        return replace(found, erasure=erase(traces, by, seal).id) if confirm else found
    asked = {
        "post": asked_for(project, request, 1)[0].id,
        "its_author": bool(request.author),
        "keep_copies": request.keep_copies,
    }
    return queue_job(project, KIND, asked | {"confirm": confirm, "seal": seal}, by)


def request_of(job: Job) -> Request:
    asked = job.parameters
    if not (post := job.project.posts.filter(id=asked["post"]).first()):
        raise Refusal("That post is no longer in this project.")
    if asked["its_author"]:
        return Request(author=post.author, keep_copies=asked["keep_copies"])
    return Request(post.external_id, post.thread, keep_copies=asked["keep_copies"])


def run_erasure(job: Job, progress: Progress) -> dict[str, Any]:
    step = Message("Looking for copies and quotations")
    traces = find_traces(job.project, request_of(job), lambda done: progress(done, step))
    result = asdict(Findings.of(traces))
    if job.parameters["confirm"]:
        erase(traces, job.by, job.parameters["seal"], _finisher(progress, result))
    return result


def _finisher(progress: Progress, result: dict[str, Any]) -> Callable[[Erasure], None]:
    return lambda erasure: progress.finish(result | {"erasure": erasure.id})
