"""Versions of a project's guidelines, and what changed between two."""

from dataclasses import dataclass
from difflib import SequenceMatcher

from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotator, Guideline, Project, User

MAX_LENGTH = 50_000
MAX_LINES = 2_000


@dataclass(frozen=True)
class Line:
    text: str
    change: str  # "kept", "added" or "removed"


def publish_guidelines(project: Project, text: str, by: User | None) -> None:
    """Saving the same text again makes no new version."""
    lines = text.strip().splitlines()
    text = "\n".join(lines)
    if len(text) > MAX_LENGTH or len(lines) > MAX_LINES:
        raise Refusal(
            "Guidelines can have at most %(length)s characters and %(lines)s lines.",
            length=MAX_LENGTH,
            lines=MAX_LINES,
        )
    with locked(project):
        project.refresh_from_db(fields=["guideline_version"])
        if text != guideline_text(project, project.guideline_version):
            project.guideline_version += 1
            project.save(update_fields=["guideline_version"])
            Guideline.objects.create(project=project, version=project.guideline_version, text=text, by=by)


def guideline_text(project: Project, version: int) -> str:
    return project.guidelines.filter(version=version).values_list("text", flat=True).first() or ""


def changes(project: Project, version: int, since: int) -> list[Line]:
    """The lines of `version`, marked against `since`. A first reader (`since` 0) sees no marks."""
    new = guideline_text(project, version).splitlines()
    old = guideline_text(project, since).splitlines() if since else new
    lines = []
    for action, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if action != "equal":
            lines += [Line(text, "removed") for text in old[old_start:old_end]]
        lines += [Line(text, "kept" if action == "equal" else "added") for text in new[new_start:new_end]]
    return lines


def mark_read(annotator: Annotator, version: int) -> None:
    Annotator.objects.filter(id=annotator.id, guideline_read__lt=version).update(guideline_read=version)
