"""Whether a project of author pairs has enough to train on."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from django.db.models import BooleanField, Case, Count, Q, QuerySet, Sum, When
from django.db.models.functions import Length

from annotation.messages import Refusal
from annotation.models import Item, Post, Project
from modeling.evaluation.cases import LEAST_AUTHORS
from modeling.evaluation.enough import FOLDS
from modeling.methods.method import Method


def check(project: Project, method: Method, parameters: Mapping[str, Any]) -> None:
    """Counts generously, since it joins no posts and looks for no copies: the run has the last word."""
    texts, length = parameters["min_texts"], parameters["min_length"]
    if parameters["max_texts"] < texts:
        raise Refusal("The parameter max_texts must not be less than min_texts.")
    posts = pool(project).exclude(author="").annotate(length=Length("text"))
    if not parameters["join"]:
        posts = posts.filter(length__gte=length)
    authors = posts.values("author").annotate(posts=Count("id"), total=Sum("length"))
    found = authors.filter(posts__gte=texts, total__gte=texts * length)[:LEAST_AUTHORS].count()
    if found < LEAST_AUTHORS:
        require_pairs(answered_pairs(project).values_list("different", flat=True), found, parameters)


def pool(project: Project) -> QuerySet[Post]:
    return project.posts.filter(source__finished=True)


def answered_pairs(project: Project) -> QuerySet[Any]:
    """Each has `different`: the known answer, or else the final label."""
    project.refresh_from_db(fields=["visible_through"])
    different = Case(
        When(same_author=True, then=False),
        When(Q(same_author=False) | Q(label__key="different"), then=True),
        When(label__key="same", then=False),
        output_field=BooleanField(),
    )
    pairs = Item.objects.of(project).filter(kind=Item.Kind.PAIR)
    return pairs.annotate(different=different).filter(different__isnull=False)


def require_pairs(different: Iterable[bool], authors: int, parameters: Mapping[str, Any]) -> None:
    """For a project that has too few authors."""
    answers = Counter(different)
    if min(answers[False], answers[True]) < FOLDS:
        raise Refusal(
            "Training needs %(needed)s authors with %(texts)s texts of %(length)s characters each, and "
            "%(authors)s have that much. Import more posts with an author, or lower min_texts or min_length. "
            "Or label pairs: %(same)s more as “same” and %(different)s more as “different”.",
            needed=LEAST_AUTHORS,
            texts=parameters["min_texts"],
            length=parameters["min_length"],
            authors=authors,
            same=max(0, FOLDS - answers[False]),
            different=max(0, FOLDS - answers[True]),
        )
