"""Giving submitted posts their items.

Showing a new item raises `Project.visible_through`, which would show an unfinished import's items too. So
during an import the posts wait here. Moderators rule on them meanwhile, and the labels follow.
"""

from collections.abc import Collection

from django.db.models import F

from annotation.deciding.consensus import Cause, Route, asked_for, follow
from annotation.formats.sentences import sentence_spans
from annotation.importing.inserting import insert
from annotation.labelling.duplicates import find_originals
from annotation.locking import locked
from annotation.models import Item, Project
from annotation.statements import rows_for
from modeling.models.moderation import Submission
from modeling.moderation.ruling import give_labels

BATCH = 2000
STEPS_A_SWEEP = 5
# By hand, like the other statements that every request runs.
_BLOCKED = """
    SELECT p.id IN (SELECT project_id FROM annotation_job WHERE state = 'running' AND kind = 'import')
      OR EXISTS (SELECT 1 FROM annotation_source WHERE project_id = p.id AND NOT finished)
      OR EXISTS (SELECT 1 FROM annotation_item WHERE project_id = p.id AND id > p.visible_through)
    FROM annotation_project p WHERE p.id IN ({})
"""
_UNPLACED = f"""
    SELECT sent.id, sent.post_id, post.text, sent.ruling,
      EXISTS (SELECT 1 FROM annotation_item WHERE post_id = sent.post_id),
      (SELECT twin.post_id FROM modeling_submission twin
       WHERE twin.project_id = sent.project_id AND twin.wording = sent.wording ORDER BY twin.id LIMIT 1)
    FROM modeling_submission sent JOIN annotation_post post ON post.id = sent.post_id
    WHERE sent.project_id IN ({{}}) AND NOT sent.placed ORDER BY sent.id LIMIT {BATCH}
"""


def place(project: Project) -> bool:
    """Call it inside `locked`. True if more may be waiting."""
    if rows_for(_BLOCKED, [project.id]) != [(False,)] or not (rows := rows_for(_UNPLACED, [project.id])):
        return False
    texts = {post_id: text for _, post_id, text, _, has_items, _ in rows if not has_items}
    item_ids = _add_items(project, texts)
    if firsts := {first for _, post_id, *_, first in rows if post_id in texts and first != post_id}:
        _follow_firsts(project, item_ids, firsts)
    Submission.objects.filter(id__in=[row[0] for row in rows]).update(placed=True)
    for submission in Submission.objects.filter(id__in=[row[0] for row in rows if row[3]]):
        give_labels(project, submission)
    return len(rows) == BATCH


def place_overdue() -> None:
    """A chore of the sweep."""
    for project in Project.objects.filter(id__in=Submission.objects.filter(placed=False).values("project")):
        for _ in range(STEPS_A_SWEEP):
            with locked(project):
                if not place(project):
                    break


def _add_items(project: Project, texts: dict[int, str]) -> list[int]:
    by_sentence = project.item_kind == Item.Kind.SENTENCE
    rows = [
        (post_id, start, end, asked_for(project, post_id))
        for post_id, text in texts.items()
        for start, end in (sentence_spans(text) if by_sentence else [(None, None)])
    ]
    ids = insert(Item, ["post_id", "start", "end", "needed"], rows, project=project, kind=project.item_kind)
    if ids:
        project.visible_through = ids[-1]
        Project.objects.filter(id=project.id).update(
            visible_through=ids[-1],
            item_count=F("item_count") + len(ids),
            waiting_count=F("waiting_count") + len(ids),
        )
    return ids


def _follow_firsts(project: Project, item_ids: list[int], firsts: Collection[int]) -> None:
    """A flood of one text is labelled once. Each of its posts still gets a ruling of its own."""
    new = set(item_ids)
    earlier = Item.objects.filter(post_id__in=firsts).values_list("id", flat=True)
    originals = find_originals(project, sorted(new.union(earlier)))
    follow(project, {copy: first for copy, first in originals.items() if copy in new}, Cause(Route.COPY))
