"""How many people label an item, how their votes are counted, and what they may see."""

from dataclasses import asdict, dataclass, fields

from annotation.deciding.consensus import Route
from annotation.deciding.resettling import KIND, Work, resettle
from annotation.jobs import queue_job
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Job, Project, User

MAX_ANNOTATIONS_PER_ITEM = 50
MAX_EXTRA = 10
# The kind of job that fits Dawid-Skene.
REFIT = "weigh-annotators"


@dataclass(frozen=True)
class Overlap:
    """The project's fields of the same names."""

    annotations_per_item: int
    overlap_percent: int
    extra_annotations: int
    consensus: str
    shows_suggestions: bool
    shows_votes: bool

    @classmethod
    def of(cls, project: Project) -> "Overlap":
        return cls(**{field.name: getattr(project, field.name) for field in fields(cls)})

    @property
    def counting(self) -> tuple[int, int, int, str]:
        return self.annotations_per_item, self.overlap_percent, self.extra_annotations, self.consensus


def set_overlap(project: Project, overlap: Overlap, by: User | None) -> Job | None:
    """Returns the job that updates the items, where they are many."""
    values = asdict(overlap)
    with locked(project):
        project.refresh_from_db(fields=list(values))
        changed = Overlap.of(project).counting != overlap.counting
        if changed and project.importing:
            raise Refusal("Wait for the import to finish, then change this.")
        if project.consensus != overlap.consensus:
            project.weights.all().delete()
            if overlap.consensus == Project.Consensus.DAWID_SKENE:
                queue_job(project, REFIT, {}, by)
        vars(project).update(values)
        project.save(update_fields=list(values))
        last = project.jobs.filter(kind=KIND, parameters__route=Route.SETTINGS).order_by("id").last()
    # Saving again finishes an update that was cancelled or failed.
    cut_short = last is not None and last.state in (Job.State.CANCELLED, Job.State.FAILED)
    return resettle(project, Work(Route.SETTINGS), by) if changed or cut_short else None


def team_size(project: Project) -> int:
    """The members whose labels count."""
    aside = project.annotators.filter(set_aside=True, user__isnull=False).values("user_id")
    return project.memberships.exclude(user__in=aside).count()
