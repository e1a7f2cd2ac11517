"""Asking for a model file to become a run. Cheap to import: the work is in `arriving`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.uploadedfile import UploadedFile

from annotation.jobs import run_now
from annotation.models import Project, User
from modeling.families import family_of
from modeling.methods.portable.card import Card, require_portable, require_small
from modeling.models import Run

KIND = "model-file"
# The section of `Run.report` with the card of a model that was trained elsewhere.
ELSEWHERE = "elsewhere"


def load_file(project: Project, path: Path, by: User | None = None) -> Run:
    """Like a trained run, it becomes active only if the project has no active model."""
    require_portable(family_of(project).kind)
    return run_now(project, KIND, {"path": str(path)}, by).run


def load_upload(project: Project, file: UploadedFile, by: User) -> Run:
    require_small(file.size or 0)
    with TemporaryDirectory() as folder:
        path = Path(folder, "upload")
        with path.open("wb") as copy:
            copy.writelines(file.chunks())
        return load_file(project, path, by)


def origin_of(run: Run) -> Card | None:
    """None for a run that was trained here."""
    return Card.from_json(run.report[ELSEWHERE]) if ELSEWHERE in run.report else None
