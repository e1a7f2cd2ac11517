from annotation.models.annotations import Annotation, Lease, Ruling
from annotation.models.jobs import Job, Pulse
from annotation.models.people import Annotator, Invitation, Membership, Role, Token, User
from annotation.models.posts import Item, Post, Reference, Source
from annotation.models.projects import Guideline, Label, Project

__all__ = [
    "Annotation",
    "Annotator",
    "Guideline",
    "Invitation",
    "Item",
    "Job",
    "Label",
    "Lease",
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
