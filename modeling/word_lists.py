"""Pre-labelling by word lists, the way the co-occurrence paper began its corpus."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import IO, Any

from django.utils import timezone

from annotation.deciding.resettling import AT_ONCE, short_turn
from annotation.deciding.rule_labels import (
    queue_rule_labels,
    remove_rule_labels,
    rule_labelled,
    set_rule_labels,
)
from annotation.formats.limits import MEGABYTE
from annotation.formats.table import excerpt
from annotation.jobs import Progress, queue_job
from annotation.locking import locked
from annotation.messages import Message, Refusal
from annotation.models import Item, Job, Label, Project, User
from modeling.models import WordList
from modeling.models.filters import FilterSettings
from modeling.text.word_files import words_in_file
from modeling.text.word_lists import Match, WordMatcher

KIND = "word-lists"
MAX_WORDS = 20_000
MAX_WORD_LENGTH = 50
MAX_MEGABYTES = 2
PREVIEWED_ITEMS = 10_000
EXAMPLES = 20
BATCH = 2000
# These come along when words are copied from a web page.
INVISIBLE = re.compile("[\u200b\u200c\u200e\u200f\u202a-\u202e\u2060\ufeff]")
EMOJI_JOINER = "\u200d"


@dataclass
class Tally:
    matched: int = 0
    # Of those, the ones that no person has labelled, and the ones that a person gave another label.
    open: int = 0
    disputed: int = 0


@dataclass
class Preview:
    looked_at: int = 0
    total: Tally = field(default_factory=Tally)
    by_word: defaultdict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))
    examples: list[tuple[str, Match]] = field(default_factory=list)


def list_labels(project: Project) -> list[Label]:
    if project.about_authors:
        raise Refusal("Word lists are for tasks that label posts or sentences.")
    return list(project.labels.active())


def words_of(label: Label) -> list[str]:
    return WordList.objects.filter(label=label).values_list("words", flat=True).first() or []


def checked_words(lines: Iterable[str]) -> list[str]:
    words = list(dict.fromkeys(word for line in lines if (word := " ".join(INVISIBLE.sub("", line).split()))))
    if len(words) > MAX_WORDS:
        raise Refusal("A list can have up to %(limit)s words.", limit=MAX_WORDS)
    for word in words:
        if len(word) > MAX_WORD_LENGTH or not word.replace(EMOJI_JOINER, "").isprintable():
            raise Refusal(
                "“%(word)s” is too long or cannot be read. Write one word or phrase a line.",
                word=excerpt(word),
            )
    return words


def read_words(file: IO[bytes]) -> list[str]:
    content = file.read(MAX_MEGABYTES * MEGABYTE + 1)
    if len(content) > MAX_MEGABYTES * MEGABYTE:
        raise Refusal("A word list's file can have up to %(limit)s MB.", limit=MAX_MEGABYTES)
    return checked_words(words_in_file(content))


def save_words(label: Label, lines: Iterable[str]) -> None:
    words = checked_words(lines)
    with locked(label.project):
        WordList.objects.update_or_create(label=label, defaults={"words": words})
        # Tells the live filter of every process.
        FilterSettings.objects.update_or_create(project=label.project, defaults={"changed": timezone.now()})


def preview(project: Project, label: Label) -> Preview:
    matcher, found = WordMatcher(words_of(label)), Preview()
    shown: Counter[str] = Counter()
    for batch in _batches(project):
        for _, text, label_id, origin in batch:
            if not (matches := matcher.find(text)):
                continue
            by_person = origin not in (Item.Origin.NONE, Item.Origin.RULE)
            for tally in (found.total, *(found.by_word[word] for word in {match.word for match in matches})):
                tally.matched += 1
                tally.open += not by_person
                tally.disputed += by_person and label_id != label.id
            shown[matches[0].word] += 1
            if len(found.examples) < EXAMPLES and shown[matches[0].word] <= EXAMPLES // 4:
                found.examples.append((text, matches[0]))
        found.looked_at += len(batch)
        if found.looked_at >= PREVIEWED_ITEMS:
            break
    return found


def queue_lists(project: Project, by: User | None) -> Job:
    list_labels(project)
    return queue_job(project, KIND, {}, by)


def act_on_labels(project: Project, action: str, by: User | None) -> int | Job:
    """“remove” or “queue” the lists' labels. Gives how many, or the job that does it where they are many."""
    if rule_labelled(project)[AT_ONCE:].exists():
        return queue_job(project, KIND, {"action": action}, by)
    return _act(project, action, by, lambda _: None)


def _act(project: Project, action: str, by: User | None, report: Callable[[float], None]) -> int:
    return (
        remove_rule_labels(project, by, report) if action == "remove" else queue_rule_labels(project, report)
    )


def apply_lists(job: Job, progress: Progress) -> dict[str, Any]:
    """Makes the rule's labels agree with today's lists. Where two match, the earlier label wins."""
    project, done = job.project, 0
    if action := job.parameters.get("action"):
        step = Message("Updating the items")
        return {"items": _act(project, action, job.by, lambda done: progress(done, step))}
    lists = WordList.objects.filter(label__in=list_labels(project)).order_by("label__position")
    matchers = {each.label_id: WordMatcher(each.words) for each in lists}
    for batch in _batches(project):
        progress(done / project.item_count, Message("Looking for the listed words"))
        verdicts = {}
        for item_id, text, label_id, origin in batch:
            if origin in (Item.Origin.NONE, Item.Origin.RULE):
                verdict = next((key for key, matcher in matchers.items() if matcher.find(text)), None)
                if verdict != label_id:
                    verdicts[item_id] = verdict
        if verdicts:
            with short_turn(project):
                set_rule_labels(project, verdicts, job.by)
        done += len(batch)
    return {"labelled": rule_labelled(project).count()}


def _batches(project: Project) -> Iterator[list[tuple[int, str, int | None, str]]]:
    """Each item's id, text, label and the origin of that."""
    rows = (
        Item.objects.of(project)
        .order_by("id")
        .values_list("id", "post__text", "start", "end", "label_id", "origin")
    )
    last = 0
    while found := list(rows.filter(id__gt=last)[:BATCH]):
        last = found[-1][0]
        yield [
            (item_id, text[start:end], label_id, origin)
            for item_id, text, start, end, label_id, origin in found
        ]
