from annotation.models import erasures, exposure, reviewing, sign_in  # noqa: F401
from annotation.models.annotations import Annotation, Gold, Lease, Ruling
from annotation.models.jobs import Job, Pulse
from annotation.models.people import Annotator, Invitation, Membership, Role, Token, User
from annotation.models.posts import Item, Post, Reference, Source
from annotation.models.projects import Guideline, Label, Project
from annotation.models.test_sets import LockedSet, LockedUnit

__all__ = [
    "Annotation",
    "Annotator",
    "Gold",
    "Guideline",
    "Invitation",
    "Item",
    "Job",
    "Label",
    "Lease",
    "LockedSet",
    "LockedUnit",
    "Membership",
    "Post",
    "Project",
    "Pulse",
    "Reference",
    "Role",
    "Ruling",
    "Source",
    "Token",
    "User",
]
