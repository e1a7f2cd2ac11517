"""A run for author pairs. Its `predictions_file` holds `CaseResults`."""

from collections import defaultdict
from typing import Any

from annotation.jobs import Progress
from annotation.locked_rows import current_lock, locked_posts
from annotation.messages import Message
from annotation.models import Job, Project, Reference
from modeling.evaluation.authors import Post, gather
from modeling.evaluation.cases import KEYS, LEAST_AUTHORS
from modeling.evaluation.locked_pairs import on_locked_authors, on_locked_pairs
from modeling.evaluation.metrics import figures
from modeling.evaluation.pair_experiment import PairOutcome, run_on_authors, run_on_pairs
from modeling.evaluation.pair_splits import Pair
from modeling.methods.method import Method
from modeling.methods.storage import dump_model
from modeling.models import Run
from modeling.runs.frozen import Frozen, FrozenPair, FrozenPost
from modeling.runs.labelled import TEST_SPLIT
from modeling.runs.records import keep_record
from modeling.runs.run_files import write_file
from modeling.runs.thawing import post_texts
from modeling.verification.checking import answered_pairs, pool, require_pairs


def train(job: Job, run: Run, method: Method, parameters: dict[str, Any], progress: Progress) -> None:
    train_on(_freeze(job.project), job, run, method, parameters, progress)


def train_on(
    frozen: Frozen, job: Job, run: Run, method: Method, parameters: dict[str, Any], progress: Progress
) -> None:
    texts = post_texts(job.project, frozen.post_ids())
    posts = {id: Post(id, texts[id], author) for id, author, _ in frozen.posts if id in texts}
    outcome = _experiment(frozen, posts, method, parameters, progress)
    notes = list(outcome.notes)
    if frozen.marked:
        notes.append(Message("The split column was not used: author pairs are split by author."))
    run.labels = [{"id": frozen.label_ids[key], "key": key} for key in KEYS]
    run.notes = [note.to_json() for note in notes]
    run.thresholds = [1 - outcome.model.threshold_, outcome.model.threshold_]
    run.figures = figures(outcome.results.predictions(), KEYS, run.seed)
    style = figures(outcome.results.predictions(by_style=True), KEYS, run.seed)
    run.report = {
        "style": style,
        "summary": {"style_f1": style["classes"]["different"]["f1"], "style_auc": style["auc"]},
    }
    run.model_file = write_file(job, "zip", dump_model(outcome.model))
    run.predictions_file = write_file(job, "npz", outcome.results.to_bytes())
    authors = {post.author for post in posts.values()} - {""}
    keep_record(run, job, frozen, posts=len(posts), authors=len(authors), pairs=len(frozen.pairs))


def _experiment(
    frozen: Frozen, posts: dict[int, Post], method: Method, parameters: dict[str, Any], progress: Progress
) -> PairOutcome:
    estimator = method.build(parameters)
    corpus = gather(posts.values(), estimator.limits, estimator.seed)
    by_authors = len(corpus.authors) >= LEAST_AUTHORS
    pairs = [
        Pair(item, tuple(posts[id] for id in references), posts[questioned], different)
        for item, references, questioned, different, known in frozen.pairs
        if (known or not by_authors) and all(id in posts for id in (*references, questioned))
    ]
    if not by_authors:
        require_pairs((pair.different for pair in pairs), len(corpus.authors), parameters)
    if frozen.lock_id:
        locked = {post.id: posts[post.id].text for post in frozen.posts if post.locked and post.id in posts}
        if by_authors:
            return on_locked_authors(estimator, corpus, pairs, locked, progress)
        return on_locked_pairs(estimator, pairs, locked, locked.values(), progress)
    if by_authors:
        return run_on_authors(estimator, corpus, pairs, progress)
    return run_on_pairs(estimator, pairs, progress)


def _freeze(project: Project) -> Frozen:
    lock, items, posts = current_lock(project), answered_pairs(project), pool(project).order_by("id")
    rows = list(items.order_by("id").values_list("id", "post_id", "different", "same_author"))
    references = defaultdict(list)
    for item, post in Reference.objects.filter(item__in=items).values_list("item_id", "post_id"):
        references[item].append(post)
    authors = list(posts.values_list("id", "author"))
    # Read second, so that a post that arrives in between cannot pass for unlocked.
    locked = set(posts.filter(locked_posts(lock)).values_list("id", flat=True))
    return Frozen(
        dict(project.labels.values_list("key", "id")),
        lock.id if lock else None,
        marked=posts.filter(split=TEST_SPLIT).exists(),
        posts=[FrozenPost(id, author, id in locked) for id, author in authors],
        pairs=[
            FrozenPair(item, references[item], questioned, different, same_author is not None)
            for item, questioned, different, same_author in rows
            if references[item]
        ],
    )
