"""Reading a stored case's texts back from the project's posts."""

from collections.abc import Sequence

from annotation.messages import Refusal
from annotation.models import Project
from modeling.evaluation.authors import joined
from modeling.evaluation.cases import Case
from modeling.text.analysis import Text


def read_texts(project: Project, groups: Sequence[Sequence[int]]) -> list[Text | None]:
    """None for a text that has lost a post, with its import, since the ids were stored."""
    posts = project.posts.only("project", "text").in_bulk([id for group in groups for id in group])
    return [
        joined(posts[id].text for id in group) if all(id in posts for id in group) else None
        for group in groups
    ]


def read_case(project: Project, references: Sequence[Sequence[int]], questioned: Sequence[int]) -> Case:
    texts = read_texts(project, [*references, questioned])
    found = [text for text in texts if text]
    if len(found) < len(texts):
        raise Refusal("Some posts of this case have been removed since.")
    return Case(tuple(found[:-1]), found[-1])
