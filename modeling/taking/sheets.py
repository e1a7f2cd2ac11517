"""A run's figures and predictions as CSV. Headings and labels are keys, the same in every language."""

from collections.abc import Iterator
from typing import Any

from annotation.formats.cells import batches
from annotation.formats.writing import WRITERS
from annotation.models import Item, Post
from modeling.evaluation.authors import joined
from modeling.evaluation.predictions import Predictions
from modeling.models import Run
from modeling.runs.results import keys_of, require_figures
from modeling.runs.run_files import open_file
from modeling.taking.tables import tables_of
from modeling.verification.tested import case_results

Row = dict[str, Any]
FIGURE_COLUMNS = ("table", "row", "column", "value", "low", "high")
# An import takes the formula guards off a file that starts with these.
FIRST_COLUMNS = ("id", "text", "label", "predicted", "correct", "tested")
CASE_COLUMNS = ("score_different", "threshold", "style_score", "author", "reference_author", "reference_ids")
CASES_A_BATCH = 20
write = WRITERS["csv"].write


def figures_csv(run: Run) -> Iterator[bytes]:
    cells = [
        (table.key, row.key, column, value.number, *(value.interval or (None, None)))
        for table in tables_of(run)
        for row in table.rows
        for column, value in zip(table.columns, row.values, strict=True)
    ]
    return write(FIGURE_COLUMNS, (dict(zip(FIGURE_COLUMNS, each, strict=True)) for each in cells))


def predictions_csv(run: Run) -> Iterator[bytes]:
    require_figures(run)
    if run.project.item_kind == "pair":
        return write([*FIRST_COLUMNS, *CASE_COLUMNS], _case_rows(run))
    spans = ("start", "end") if run.project.item_kind == "sentence" else ()
    return write(
        [*FIRST_COLUMNS, *(f"score_{key}" for key in keys_of(run)), "thread", *spans], _item_rows(run)
    )


def _item_rows(run: Run) -> Iterator[Row]:
    """In the order of import. A removed item keeps its row, without id or text, so that the counts add up."""
    with open_file(run.predictions_file) as file:
        predictions = Predictions.from_bytes(file.read())
    keys = keys_of(run)
    columns = [f"score_{key}" for key in keys]
    items = Item.objects.values_list("id", "post__external_id", "post__text", "post__thread", "start", "end")
    # An attribution row is a text joined from several posts, and goes by the id of the first.
    has_text = run.project.task != "attribution"
    for batch in batches(predictions.item_ids.argsort(kind="stable")):
        rows = {name: values[batch].tolist() for name, values in vars(predictions).items()}
        posts = {
            item: {
                "id": id_,
                "text": text[start:end] * has_text,
                "thread": thread,
                "start": start,
                "end": end,
            }
            for item, id_, text, thread, start, end in items.filter(id__in=rows["item_ids"])
        }
        for at, item in enumerate(rows["item_ids"]):
            answer = _answer(keys[rows["truth"][at]], keys[rows["predicted"][at]], rows["tested"][at])
            yield posts.get(item, {}) | answer | dict(zip(columns, rows["scores"][at], strict=True))


def _case_rows(run: Run) -> Iterator[Row]:
    results, keys = case_results(run), keys_of(run)
    tested = results.tested.tolist()
    for batch in batches(range(len(results)), CASES_A_BATCH):
        cases = [results[row] for row in batch]
        wanted = {post for case in cases for text in (case.questioned, *case.references) for post in text}
        posts = Post.objects.only("external_id", "text").in_bulk(wanted)
        for row, case in zip(batch, cases, strict=True):
            questioned = [posts[post] for post in case.questioned if post in posts]
            references = [
                posts[post].external_id for text in case.references for post in text if post in posts
            ]
            own = (
                case.score,
                case.threshold,
                case.style_score,
                case.questioned_author,
                case.author,
                references,
            )
            yield {
                "id": " ".join(post.external_id for post in questioned),
                "text": joined(post.text for post in questioned).original,
                **_answer(keys[case.truth], keys[case.predicted], tested[row]),
                **dict(zip(CASE_COLUMNS, own, strict=True)),
            }


def _answer(label: str, predicted: str, tested: bool) -> Row:
    return {"label": label, "predicted": predicted, "correct": label == predicted, "tested": tested}
