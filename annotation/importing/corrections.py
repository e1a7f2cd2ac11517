"""The changes that a user can make to an order from its preview."""

from dataclasses import replace

from annotation.formats.columns import ROLES
from annotation.formats.reading import read
from annotation.formats.table import Options
from annotation.importing import uploads
from annotation.importing.order import Order
from annotation.messages import Refusal
from annotation.models import Project


def with_options(order: Order, at: int, options: Options) -> Order:
    files = list(order.files)
    files[at] = replace(files[at], options=options)
    return replace(order, files=files)


def with_role(project: Project, order: Order, at: int, column: int, role: str) -> Order:
    """Give one column a role, or none. The other columns keep theirs, and nothing more is guessed."""
    file = order.files[at]
    try:
        with file.open() as content:
            layout = read(content, file.name, file.options, project.item_kind).layout
        name = layout.columns[column]
    except (Refusal, IndexError):
        return order  # The preview that follows shows what is wrong.
    roles = {other: held for other, held in layout.roles.items() if held != name} | {role: name}
    columns = {role: roles.get(role, "") for role in ROLES}
    return with_options(order, at, replace(file.options, columns=columns, header=layout.header))


def with_label(order: Order, name: str, target: str) -> Order:
    """An empty `target` leaves the label's posts unlabelled."""
    chosen = {**order.label_map, name: target}
    return replace(order, label_map={name: target for name, target in chosen.items() if target})


def without_file(order: Order, at: int) -> Order:
    uploads.discard([order.files[at]])
    return replace(order, files=[file for n, file in enumerate(order.files) if n != at])
