"""The job that scores each text against its account's others, to find what someone else may have written."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from annotation.jobs import Progress
from annotation.messages import Message, Refusal
from annotation.models import Job
from annotation.pairs import pool
from modeling.evaluation.authors import Post, group_posts, joined
from modeling.evaluation.cases import Case
from modeling.verification.judge import Judge

# Of two texts that differ, neither is the odd one out.
LEAST_TEXTS = 3
KEPT = 5
BATCH = 200

Group = tuple[Post, ...]
Scored = tuple[float, float]
"""A score and its threshold."""


def scan(job: Job, progress: Progress) -> dict[str, Any]:
    judge = Judge.of(job.project.runs.get(number=job.parameters["run"]))
    limits = replace(judge.model.limits, min_length=judge.needed_length)
    posts = pool(job.project)
    ids_of = defaultdict(list)
    for author, id in posts.order_by("id").values_list("author", "id"):
        ids_of[author].append(id)
    accounts, checked = [], 0
    for done, (author, ids) in enumerate(ids_of.items()):
        step = Message("Scanning account %(done)s of %(all)s", {"done": done + 1, "all": len(ids_of)})
        texts = posts.only("project", "text").in_bulk(ids)
        # A copy among the references would vouch for the text.
        distinct = {"".join(texts[id].text.split()): Post(id, texts[id].text) for id in ids if id in texts}
        groups = group_posts(distinct.values(), limits)
        if len(groups) >= LEAST_TEXTS:
            known = _spread(len(groups), max(limits.max_texts, LEAST_TEXTS))
            scores: list[Scored] = []
            for batch in _scores(judge, groups, known):
                progress((done + len(scores) / len(groups)) / len(ids_of), step)
                scores += batch
            accounts.append(_account(author, groups, known, scores))
            checked += sum(map(len, groups))
    if not accounts:
        raise Refusal(
            "A scan needs an account with %(texts)s texts of %(length)s characters, and there is none.",
            texts=LEAST_TEXTS,
            length=limits.min_length,
        )
    return {
        "run": judge.run.number,
        "prior": float(judge.model.prior_),
        "posts_checked": checked,
        "posts_left_out": sum(map(len, ids_of.values())) - checked,
        "accounts": sorted(accounts, key=lambda account: -account["least_alike"][0]["score"]),
    }


def _spread(count: int, most: int) -> list[int]:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int).tolist()


def _scores(judge: Judge, groups: list[Group], known: list[int]) -> Iterator[list[Scored]]:
    references = {at: joined(post.text for post in groups[at]) for at in known}
    for start in range(0, len(groups), BATCH):
        cases = [
            Case(
                tuple(text for other, text in references.items() if other != at),
                references.get(at) or joined(post.text for post in group),
            )
            for at, group in enumerate(groups[start : start + BATCH], start)
        ]
        scores = judge.model.score(cases)
        yield list(zip(scores.different.tolist(), judge.thresholds(scores), strict=True))


def _account(author: str, groups: list[Group], known: list[int], scored: list[Scored]) -> dict[str, Any]:
    scores, above = [score for score, _ in scored], [score > threshold for score, threshold in scored]
    ranked = sorted(range(len(groups)), key=lambda at: -scores[at])[:KEPT]
    return {
        "author": author,
        "texts": len(groups),
        "above_threshold": sum(above),
        "references": [[post.id for post in groups[at]] for at in known],
        "least_alike": [
            {"score": scores[at], "above": above[at], "posts": [post.id for post in groups[at]]}
            for at in ranked
        ],
    }
