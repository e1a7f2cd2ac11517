"""Adding, renaming, merging and retiring a project's labels."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from django.db.models import Exists, OuterRef

from annotation.deciding.consensus import Route, move_labels
from annotation.deciding.resettling import Work, resettle
from annotation.folding import fold
from annotation.locking import locked
from annotation.messages import Refusal
from annotation.models import Annotation, Label, Project, User
from annotation.statements import fetch
from annotation.tasks import PALETTE, TASKS

MAX_LABELS = 300
MAX_AUTHORS = 100_000
MAX_NAME_LENGTH = 100
COLOUR = r"^#[0-9a-fA-F]{6}$"
# The labelling screen keeps the other letters for itself.
HOTKEYS = "1234567890qwetyiopadjklzxvbn"
NAMES_OF_ABUSE = {
    *("harmful", "sexual", "violent", "slander", "sarcasm", "toxic", "abuse", "abusive", "offensive"),
    *("hate", "harassment", "insult", "threat", "ng", "有害", "性的", "暴力的", "誹謗中傷", "中傷", "皮肉"),
    *("不適切", "攻撃的", "暴言", "悪口", "侮辱", "脅迫", "差別", "ヘイト", "荒らし"),
}


@dataclass(frozen=True)
class LabelDetails:
    """Empty names fall back on the key; an empty colour or hotkey on a new label is chosen for it."""

    key: str
    name_ja: str = ""
    name_en: str = ""
    colour: str = ""
    hotkey: str = ""
    trains: bool = True
    # None goes by the label's name.
    harmful: bool | None = None


def comparable(name: str) -> str:
    return fold(name).strip()


def labels_are_authors(project: Project) -> bool:
    return project.task == "attribution"


def label_limit(project: Project) -> int:
    return MAX_AUTHORS if labels_are_authors(project) else MAX_LABELS


def name_form(project: Project) -> Callable[[str], str]:
    """What two names of one label have in common. IDs that differ only in letter case are two people."""
    return str.strip if labels_are_authors(project) else comparable


def labels_by_name(labels: Iterable[Label], form: Callable[[str], str] = comparable) -> dict[str, Label]:
    """Every name that an import may use, in the given form. Current names beat former ones."""
    labels = list(labels)
    former = {form(alias): label for label in labels for alias in label.aliases}
    return former | {form(name): label for label in labels for name in _names(label)}


def named_label(labels: Iterable[Label], name: str) -> Label:
    labels = list(labels)
    label = labels_by_name(labels, str.strip).get(name.strip()) or labels_by_name(labels).get(
        comparable(name)
    )
    if label is None or label.state == Label.State.PENDING:
        raise Refusal("This project has no label “%(label)s”.", label=name[:MAX_NAME_LENGTH])
    return label


def current_labels(project: Project) -> dict[int, Label]:
    """For each label id ever used, the label that it is today: itself, or the one it was merged into."""
    labels = {
        label.id: label for label in fetch(Label, "WHERE project_id = %s ORDER BY position", [project.id])
    }
    return {label_id: labels[label.merged_into_id or label_id] for label_id, label in labels.items()}


def add_label(project: Project, details: LabelDetails, state: str = Label.State.ACTIVE) -> Label:
    with locked(project):
        others = list(project.labels.exclude(state=Label.State.MERGED))
        if len(others) >= label_limit(project):
            raise Refusal("A project can have at most %(limit)s labels.", limit=label_limit(project))
        position = max((other.position + 1 for other in others), default=0)
        label = Label(project=project, position=position, state=state)
        label.colour = min(PALETTE, key=[other.colour for other in others].count)
        _fill(label, details, others)
        label.hotkey = label.hotkey or _free_hotkey(others)
        label.save()
    return label


def add_authors(project: Project, authors: Iterable[str]) -> dict[str, int]:
    """Pending labels for many new authors at once, and their ids. Call it inside `locked`."""
    last = project.labels.order_by("-position").values_list("position", flat=True).first()
    taken = set(project.labels.exclude(hotkey="").values_list("hotkey", flat=True))
    hotkeys = (key for key in HOTKEYS if key not in taken)
    labels = [
        Label(project=project, key=author, name_ja=author, name_en=author, position=position,
              colour=PALETTE[position % len(PALETTE)], hotkey=next(hotkeys, ""), state=Label.State.PENDING)
        for position, author in enumerate(authors, 0 if last is None else last + 1)
    ]  # fmt: skip
    return {label.key: label.id for label in Label.objects.bulk_create(labels)}


def edit_label(label: Label, details: LabelDetails) -> None:
    with locked(label.project):
        before = {*label.aliases, *_names(label)}
        if details.key.strip() != label.key:
            _refuse_if_fixed(label)
            # A name that only repeated the key follows it.
            names = {"name_ja": details.name_ja, "name_en": details.name_en}
            details = replace(details, **{field: "" for field, name in names.items() if name == label.key})  # type: ignore[arg-type]
        _fill(label, details, list(label.project.labels.listed().exclude(id=label.id)))
        label.aliases = sorted(before - _names(label))
        label.save()


def set_retired(label: Label, retired: bool) -> None:
    """A retired label stays on its items, but is neither offered nor trained on."""
    with locked(label.project):
        label.state = Label.State.RETIRED if retired else Label.State.ACTIVE
        label.hotkey = "" if retired else label.hotkey or _free_hotkey(label.project.labels.listed())
        label.save()


def merge_label(label: Label, into: Label, by: User | None = None) -> None:
    """Items and current annotations move to `into`; earlier answers and rulings keep the old label."""
    project = label.project
    _refuse_if_fixed(label)
    with locked(project):
        if label.id == into.id or not project.labels.active().filter(id=into.id).exists():
            raise Refusal("Choose another label, one that is in use, to merge into.")
        if project.importing:
            raise Refusal("Wait for the import to finish, then merge the labels.")
        votes = Annotation.objects.filter(label=label, current=True)
        # Where everyone gave this label, the outcome only moves with it.
        others = Annotation.objects.filter(item=OuterRef("item"), current=True).exclude(label=label)
        split = sorted(set(votes.filter(Exists(others)).values_list("item_id", flat=True)))
        votes.update(label=into)
        move_labels(label, into, by)
        project.labels.filter(merged_into=label).update(merged_into=into)
        into.aliases = sorted({*into.aliases, *label.aliases, *_names(label)})
        into.save()
        label.state, label.merged_into, label.hotkey = Label.State.MERGED, into, ""
        label.save()
    resettle(project, Work(Route.MERGE, item_ids=split), by)


def _refuse_if_fixed(label: Label) -> None:
    task = TASKS[label.project.task]
    if task.fixed_keys and label.key in [starter.key for starter in task.labels]:
        raise Refusal(
            "This task's methods need the key “%(label)s”. You can change its names.", label=label.key
        )


def _names(label: Label) -> set[str]:
    return {label.key, label.name_ja, label.name_en}


def _free_hotkey(others: Iterable[Label]) -> str:
    taken = {other.hotkey for other in others}
    return next((key for key in HOTKEYS if key not in taken), "")


def _fill(label: Label, details: LabelDetails, others: list[Label]) -> None:
    label.key = details.key.strip()
    label.name_ja = details.name_ja.strip() or label.key
    label.name_en = details.name_en.strip() or label.key
    label.colour = details.colour or label.colour
    label.hotkey = comparable(details.hotkey)
    label.trains = details.trains
    label.harmful = comparable(label.key) in NAMES_OF_ABUSE if details.harmful is None else details.harmful
    if not label.key or max(map(len, _names(label))) > MAX_NAME_LENGTH:
        raise Refusal("A label's name must have 1 to %(limit)s characters.", limit=MAX_NAME_LENGTH)
    if label.hotkey and label.hotkey not in set(HOTKEYS):
        raise Refusal("A hotkey is a digit, or a letter other than C, F, G, H, M, R, S and U.")
    form = name_form(label.project)
    mine = {form(name) for name in _names(label)}
    for other in others:
        if mine & {form(name) for name in _names(other)}:
            raise Refusal("The label “%(label)s” already has that name.", label=other.key)
        if label.hotkey and label.hotkey == other.hotkey:
            raise Refusal("The label “%(label)s” already has that hotkey.", label=other.key)
