"""What a prediction is about. Its id is an item's; in a pair run it is the row of a case."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import chain

import numpy as np
from django.http import Http404

from annotation.models import Item
from modeling.evaluation.case_results import NO_ITEM, CaseResult, CaseResults
from modeling.models import Run
from modeling.runs.subsets import surviving_items
from modeling.verification.tested import case_results


@dataclass(frozen=True)
class Subject:
    id: int
    item: Item | None
    case: str = ""
    """Stands for a case that is no item, in any run that makes it of the same posts."""


@dataclass(frozen=True)
class CasePosts:
    keys: dict[str, list[int]]
    """The rows of each `Subject.case`."""
    rows: np.ndarray
    posts: np.ndarray
    """With `rows`, each post of each questioned text."""


def is_pair_run(run: Run) -> bool:
    return run.project.item_kind == "pair"


def find_subject(run: Run, id: int) -> Subject:
    if is_pair_run(run) and id < len(case_results(run)):
        return case_subjects(run, [id])[0]
    if is_pair_run(run) or not (item := surviving_items(run, [id]).get(id) if id < 2**63 else None):
        raise Http404
    return Subject(id, item)


def case_subjects(run: Run, rows: Iterable[int]) -> list[Subject]:
    cases = {row: case_results(run)[row] for row in rows}
    items = surviving_items(run, [case.item_id for case in cases.values() if case.item_id != NO_ITEM])
    return [Subject(row, items.get(case.item_id), _key(case)) for row, case in cases.items()]


def ids_of_items(run: Run, item_ids: Iterable[int]) -> np.ndarray:
    ids = np.fromiter(item_ids, np.int64)
    return np.flatnonzero(np.isin(case_results(run).item_id, ids)) if is_pair_run(run) else ids


def ids_of_cases(run: Run, keys: Iterable[str]) -> np.ndarray:
    return np.array([row for key in keys for row in _case_posts(case_results(run)).keys.get(key, ())], int)


def cases_questioning(run: Run, post_ids: Iterable[int]) -> np.ndarray:
    found = _case_posts(case_results(run))
    return found.rows[np.isin(found.posts, np.fromiter(post_ids, np.int64))]


def _key(case: CaseResult) -> str:
    posts = sorted(case.questioned), sorted(chain(*case.references))
    return blake2b(repr(posts).encode(), digest_size=16).hexdigest()


@lru_cache(maxsize=4)
def _case_posts(results: CaseResults) -> CasePosts:
    keys: dict[str, list[int]] = {}
    questioned = []
    for row in range(len(results)):
        case = results[row]
        keys.setdefault(_key(case), []).append(row)
        questioned += [(row, post) for post in case.questioned]
    return CasePosts(keys, *np.array(questioned).T)
