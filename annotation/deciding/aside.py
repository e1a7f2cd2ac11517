"""Setting one person's labels aside, and bringing them back."""

from annotation.deciding.consensus import Route
from annotation.deciding.resettling import Work, resettle
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotator, Job, User


def set_aside(annotator: Annotator, aside: bool, by: User | None) -> Job | None:
    """Their items are counted again, and return to the queue if they now lack an annotation.

    Returns the job that does so, where they are many.
    """
    project = annotator.project
    with locked(project):
        if project.importing:
            raise Refusal("Wait for the import to finish, then change this.")
        annotator.set_aside = aside
        annotator.save(update_fields=["set_aside"])
    return resettle(project, Work(Route.ASIDE if aside else Route.BACK, annotator.id), by)
