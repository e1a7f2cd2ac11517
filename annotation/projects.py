"""Creating, finding and changing projects."""

from collections.abc import Iterable
from itertools import count

from django.db import transaction
from django.utils.text import slugify

from annotation.guidelines import publish_guidelines
from annotation.labels import LabelDetails, add_label
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Membership, Project, Role, User
from annotation.tasks import TASKS

MAX_NAME_LENGTH = 100


@transaction.atomic
def create_project(
    name: str, task: str = "custom", by: User | None = None, labels: Iterable[str] = ()
) -> Project:
    """`labels` are added to the task's own."""
    if task not in TASKS:
        raise Refusal(
            "There is no task “%(task)s”. Choose from: %(tasks)s.", task=task, tasks=", ".join(TASKS)
        )
    name = _checked_name(name)
    stem = slugify(name, allow_unicode=True)[:100] or "project"
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    slug = next(slug for slug in slugs if not Project.objects.filter(slug=slug).exists())
    project = Project.objects.create(name=name, slug=slug, task=task)
    project.role = Role.OWNER
    if by:
        Membership.objects.create(project=project, user=by, role=Role.OWNER)
    for starter in TASKS[task].labels:
        add_label(project, LabelDetails(**vars(starter)))
    for key in labels:
        add_label(project, LabelDetails(key))
    publish_guidelines(project, str(TASKS[task].guidelines), by)
    return project


def find_project(name: str) -> Project | None:
    """For commands, which act with the rights of whoever can read the data folder."""
    return Project.objects.filter(name=name.strip()).first() or Project.objects.filter(slug=name).first()


def named_project(name: str) -> Project:
    if project := find_project(name):
        return project
    names = ", ".join(Project.objects.order_by("name").values_list("name", flat=True)) or "-"
    raise Refusal("There is no project “%(name)s”. Projects: %(names)s", name=name, names=names)


def edit_project(project: Project, name: str) -> None:
    """The address stays the same, so links and programs keep working."""
    with locked(project):
        if name.strip() != project.name:
            project.name = _checked_name(name)
            project.save(update_fields=["name"])


def _checked_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise Refusal("A project's name must have 1 to %(limit)s characters.", limit=MAX_NAME_LENGTH)
    if Project.objects.filter(name=name).exists():
        raise Refusal("A project named “%(name)s” already exists.", name=name)
    return name
