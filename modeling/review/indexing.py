"""The job that indexes a run's texts, in the order of its `Reasons`, or of its cases."""

from collections.abc import Sequence

from annotation.jobs import Progress
from annotation.locking import locked
from annotation.messages import Message
from annotation.models import Item, Job
from modeling.models import Run, TextIndex
from modeling.review.highlights import reasons_of
from modeling.review.likeness import build_index
from modeling.runs.run_files import remove_files, write_file
from modeling.verification.case_texts import read_texts
from modeling.verification.tested import case_results

BATCH = 900


def make_index(job: Job, progress: Progress) -> None:
    remove_files(job)
    run = job.project.runs.get(number=job.parameters["run"])
    reasons = None if run.project.item_kind == "pair" else reasons_of(run)
    ids = reasons.item_ids.tolist() if reasons else range(len(case_results(run)))
    texts: list[str] = []
    for start in range(0, len(ids), BATCH):
        progress(start / len(ids), Message("Reading the texts"))
        texts += texts_of(run, ids[start : start + BATCH])
    name = write_file(job, "npy", build_index(texts))
    with locked(run.project):
        TextIndex.objects.get_or_create(project=run.project, run=run, defaults={"file": name})
        progress.finish(None)


def texts_of(run: Run, ids: Sequence[int]) -> list[str]:
    """Of items, or the questioned texts of cases. Empty for what has been removed since the run."""
    if run.project.item_kind == "pair":
        questioned = read_texts(run.project, [case_results(run)[row].questioned for row in ids])
        return [text.original if text else "" for text in questioned]
    rows = Item.objects.filter(id__in=ids).values_list("id", "post__text", "start", "end")
    texts = {id: text[start:end] for id, text, start, end in rows}
    return [texts.get(id, "") for id in ids]
