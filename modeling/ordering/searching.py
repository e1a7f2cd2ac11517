"""The job that reads every waiting item for `seeds`. Its result holds ids, and never a post's text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from heapq import nlargest
from itertools import chain, zip_longest
from typing import Any

from annotation.jobs import Progress
from annotation.messages import Message
from annotation.models import Job, Project
from modeling.ordering import units
from modeling.ordering.likeness import Likeness
from modeling.ordering.seeds import FOUND, Query, example_post, forget_text
from modeling.sarcasm.lexicons import project_entries
from modeling.text.insults import Insults
from modeling.text.word_lists import WordMatcher

BATCH = 1000
Batches = Iterable[dict[int, str]]


def search(job: Job, progress: Progress) -> dict[str, Any]:
    project, query = job.project, Query(**job.parameters)
    example = example_post(project, query.post).text if query.post else query.text
    texts = _waiting_texts(project, progress)
    result = _most_like(example, texts) if example else _with_words(project, query, texts)
    progress.finish(result)
    forget_text(job)
    return result


def _most_like(example: str, texts: Batches) -> dict[str, Any]:
    likeness, best = None, list[tuple[float, int]]()
    for batch in texts:
        likeness = likeness or Likeness(example, list(batch.values()))
        best = nlargest(FOUND, [*best, *zip(likeness.of(list(batch.values())).tolist(), batch, strict=True)])
    found = [{"item": item, "words": [], "likeness": min(value, 1)} for value, item in best if value > 0]
    return {"found": found, "counts": []}


def _with_words(project: Project, query: Query, texts: Batches) -> dict[str, Any]:
    """The words take turns, so that a common one does not crowd out the others."""
    matcher, insults = WordMatcher(query.words), Insults(project_entries(project)) if query.insults else None
    counts, by_word = Counter(dict.fromkeys(query.words, 0)), defaultdict[str, list[Any]](list)
    for item, text in chain.from_iterable(batch.items() for batch in texts):
        # By the word that is counted, its spelling here.
        words = {match.word: text[match.start : match.end] for match in matcher.find(text)}
        if insults:
            words |= {text[each.start : each.end]: text[each.start : each.end] for each in insults.find(text)}
        counts.update(words.keys())
        for word in words:
            if len(by_word[word]) < FOUND:
                by_word[word].append({"item": item, "words": list(words.values()), "likeness": None})
    found = {row["item"]: row for turn in zip_longest(*by_word.values()) for row in turn if row}
    return {"found": list(found.values())[:FOUND], "counts": counts.most_common()}


def _waiting_texts(project: Project, progress: Progress) -> Iterator[dict[int, str]]:
    items = units.waiting(project).filter(label=None).exclude(units.tested(project)).order_by("id")
    rows, last, done = items.values_list("id", "post__text", "start", "end"), 0, 0
    while found := list(rows.filter(id__gt=last)[:BATCH]):
        progress(min(done / max(project.waiting_count, 1), 1), Message("Searching the unlabelled items"))
        last, done = found[-1][0], done + len(found)
        yield {item: text[start:end] for item, text, start, end in found}
