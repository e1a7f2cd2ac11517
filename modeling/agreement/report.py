"""A project's agreement, with names for ids. The page, the API, the command and the data sheet show this."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from annotation.messages import Refusal
from annotation.models import Annotator, Label, Project

if TYPE_CHECKING:
    from modeling.evaluation.agreement import Confusion, OfLabel, OfPair, OfPerson, Overall

CONFUSIONS = 10
# Krippendorff's bounds for relying on data, and for drawing tentative conclusions.
RELIABLE, TENTATIVE = 0.8, 0.667
FEW_ITEMS = 30


@dataclass(frozen=True)
class LabelRow:
    label: Label
    figures: "OfLabel"


@dataclass(frozen=True)
class PersonRow:
    annotator: Annotator
    figures: "OfPerson"


@dataclass(frozen=True)
class PairRow:
    first: Annotator
    second: Annotator
    figures: "OfPair"


@dataclass(frozen=True)
class ConfusionRow:
    first: Label
    second: Label
    figures: "Confusion"


@dataclass(frozen=True)
class VersionRow:
    version: int
    figures: "Overall"


@dataclass(frozen=True)
class Report:
    version: int | None
    figures: "Overall"
    labels: list[LabelRow]
    annotators: list[PersonRow]
    pairs: list[PairRow]
    confusions: list[ConfusionRow]
    versions: list[VersionRow]

    @property
    def verdict(self) -> str:
        alpha = self.figures.alpha
        if alpha is None:
            return "one-label" if self.figures.items else "no-overlap"
        if self.figures.items < FEW_ITEMS:
            return "too-few"
        return "reliable" if alpha >= RELIABLE else "tentative" if alpha >= TENTATIVE else "low"


def agreement(project: Project, version: int | None = None) -> Report:
    """With a `version`, of the labels given under that version of the guidelines. 0 stands for none."""
    from modeling.agreement.blind import BlindAnswers

    if version is not None and not 0 <= version <= project.guideline_version:
        raise Refusal("The guidelines have no version %(version)s.", version=version)
    answers = BlindAnswers.read(project)
    ratings = answers.under(version).ratings()
    labels, people = project.labels.in_bulk(), project.annotators.in_bulk()
    by_label = [LabelRow(labels[each.label], each) for each in ratings.by_label()]
    by_person = [PersonRow(people[each.person], each) for each in ratings.by_person()]
    overall = ratings.overall()

    def of_version(each: int) -> "Overall":
        same = each == version or (version is None and answers.is_all_of(each))
        return overall if same else answers.under(each).ratings().overall()

    return Report(
        version,
        overall,
        sorted(by_label, key=lambda row: row.label.position),
        sorted(by_person, key=lambda row: row.annotator.name),
        [PairRow(people[each.first], people[each.second], each) for each in ratings.by_pair()],
        [ConfusionRow(labels[c.first], labels[c.second], c) for c in ratings.confusions(CONFUSIONS)],
        [VersionRow(each, of_version(each)) for each in answers.used_versions()],
    )
