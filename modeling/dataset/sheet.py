"""A dataset's README: the header that `datasets` reads, and a data sheet in the reader's language."""

import re
from collections import Counter
from collections.abc import Mapping

import yaml
from django.db.models import Count
from django.utils import timezone
from django.utils.translation import gettext as _

from annotation.guidelines import guideline_text
from annotation.labels import labels_are_authors
from annotation.models import Item, Project
from annotation.wording import say
from modeling.agreement.report import agreement
from modeling.agreement.tables import agreement_tables, count, table, verdict_of, version_name
from modeling.dataset.rows import Names, features
from modeling.dataset.sides import KNOWN, Sides
from modeling.taking.markup import MARKDOWN_SPECIAL, markdown, one_line

# By file: how many of its rows have each label and origin.
Counts = Mapping[str, Counter[tuple[str, str]]]


def data_sheet(project: Project, sides: Sides, counts: Counts, names: Names) -> str:
    labels = [names.label(label) for label in sides.labels]
    if labels_are_authors(project):
        labels.sort()
    header = {
        "pretty_name": one_line(project.name),
        "language": ["ja"],
        "task_categories": ["text-classification"],
        "configs": [
            {"config_name": "default", "data_files": [{"split": s, "path": f"{s}.jsonl"} for s in counts]}
        ],
        "dataset_info": {"features": features(project, labels)},
    }
    report = agreement(project)
    guidelines = guideline_text(project, project.guideline_version)
    parts = [
        f"---\n{yaml.safe_dump(header, allow_unicode=True, sort_keys=False)}---",
        "# " + MARKDOWN_SPECIAL.sub(r"\\\g<0>", one_line(project.name)),
        _("Task: %(task)s. Exported from Miwake on %(date)s.")
        % {"task": project.task_name, "date": timezone.localdate().isoformat()},
        _("Sample project: the posts are invented, and came model-labelled.") if project.is_sample else "",
        _("The texts may be offensive. Their source and licence are for the publisher to add here."),
        '```python\nfrom datasets import load_dataset\n\ndataset = load_dataset("path/to/this/folder")\n```',
        "## " + _("Counts"),
        _counts(labels, counts),
        _left_out(project, sides),
        "## " + _("How it is split"),
        "\n".join(f"- {say(note)}" for note in sides.notes),
        _("No training text is a copy of a test text, and no test label came from a rule."),
        "## " + _("Names"),
        _("Posters' and annotators' names are pseudonyms. Texts, threads and guidelines are unchanged.")
        if names.hidden
        else _("Posters' and annotators' names are as they stand in the project."),
        "## " + _("Agreement"),
        verdict_of(report),
        _("Of the whole project's blind labels before review. Brackets hold 95 per cent intervals.")
        if report.figures.items
        else "",
        markdown(agreement_tables(report, names.label, names.annotator)),
        "## " + _("Guidelines"),
        f"{version_name(project.guideline_version)}\n\n{_fenced(guidelines)}"
        if guidelines
        else _("The project has no guidelines."),
    ]
    return "\n\n".join(part.strip("\n") for part in parts if part) + "\n"


def _counts(labels: list[str], counts: Counts) -> str:
    origins = {
        Item.Origin.CONSENSUS.value: _("the annotators' votes"),
        Item.Origin.RULING.value: _("a reviewer's ruling"),
        Item.Origin.IMPORTED.value: _("imported with the text"),
        Item.Origin.COPY.value: _("an exact duplicate's label"),
        KNOWN: _("the posts' known authors"),
        Item.Origin.RULE.value: _("a word list, not a person"),
    }
    by_label, by_origin, by_rule = Counter[tuple[str, str]](), Counter[tuple[str, str]](), Counter[str]()
    for side, found in counts.items():
        for (label, origin), rows in found.items():
            by_label[side, label] += rows
            by_origin[side, origin] += rows
            by_rule[label] += rows * (origin == Item.Origin.RULE)
    label_rows = [(name, [*(by_label[side, name] for side in counts), by_rule[name]]) for name in labels]
    label_rows.append((_("Total"), [*(found.total() for found in counts.values()), by_rule.total()]))
    origin_rows = [
        (f"{origin} ({meaning})", [count(by_origin[side, origin]) for side in counts])
        for origin, meaning in origins.items()
        if any(by_origin[side, origin] for side in counts)
    ]
    columns = [*counts, _("From a rule, in train")]
    return markdown(
        [
            table(
                _("By label"), "label", columns, [(name, list(map(count, row))) for name, row in label_rows]
            ),
            table(_("Where the labels came from"), "origin", list(counts), origin_rows),
        ]
    )


def _left_out(project: Project, sides: Sides) -> str:
    others = Item.objects.of(project).exclude(label__in=sides.labels)
    if project.item_kind == Item.Kind.PAIR:
        others = others.filter(same_author=None)
    found = others.aggregate(all=Count("id"), labelled=Count("label"))
    return _(
        "Not included: %(waiting)s items with no final label, %(unused)s with a label not trained on."
    ) % {
        "waiting": found["all"] - found["labelled"],
        "unused": found["labelled"],
    }


def _fenced(text: str) -> str:
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}text\n{text}\n{fence}"
