"""What Try it starts from when an error opens it."""

from annotation.models import Item
from modeling.models import Run
from modeling.review.subjects import Subject
from modeling.verification.case_texts import read_case
from modeling.verification.tested import case_results


def starting_texts(run: Run, subject: Subject) -> dict[str, str]:
    """By the name of the form's field."""
    item = subject.item
    if item is None or item.kind == Item.Kind.PAIR:
        result = case_results(run)[subject.id]
        case = read_case(run.project, result.references, result.questioned)
        references = "\n---\n".join(text.original for text in case.references)
        return {"text": case.questioned.original, "references": references}
    if item.kind == Item.Kind.POST:
        return {"text": item.text}
    spans = list(item.post.items.order_by("start").values_list("start", "end"))
    parts = ["", *(item.post.text[start:end] for start, end in spans), ""]
    at = spans.index((item.start, item.end))
    return dict(zip(("before", "text", "after"), parts[at : at + 3], strict=True))
