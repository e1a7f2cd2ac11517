"""Plain values, arrays and listed classes in an uncompressed zip. Reading one imports and calls nothing else.

`model.json` holds the values, and each array's bytes are a member of their own.
"""

import io
import json
import re
from collections.abc import Callable, Collection
from pkgutil import resolve_name
from typing import Any
from zipfile import ZIP_STORED, ZipFile, ZipInfo

import numpy as np

VALUES = "model.json"
MAX_JSON_BYTES = 32 * 2**20
MAX_MEMBERS = 5000
# Numbers and text. An array of objects would hold pointers.
_PLAIN_TYPE = re.compile(r"[<|][biufU]\d{1,5}")
# An empty array takes no bytes whatever its shape, but its products would.
_LONGEST_EMPTY = 100_000


def write(content: Any) -> bytes:
    """An object's attributes that start with an underscore are left out."""
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:

        def member(data: bytes) -> str:
            name = f"data/{len(archive.filelist)}"
            archive.writestr(ZipInfo(name), data)
            return name

        archive.writestr(ZipInfo(VALUES), json.dumps(_encode(content, member)))
    return file.getvalue()


def read_json(archive: ZipFile, name: str) -> Any:
    """Also raises `ValueError` if the archive would unpack to more than its own size."""
    members = archive.infolist()
    if len(members) > MAX_MEMBERS or any(each.compress_type != ZIP_STORED for each in members):
        raise ValueError("compressed, or too many members")
    # Members can be made to overlap.
    if sum(max(each.file_size, each.compress_size) for each in members) > archive.start_dir:
        raise ValueError("members larger than the archive")
    if archive.getinfo(name).file_size > MAX_JSON_BYTES:
        raise ValueError("too many values")
    return json.loads(archive.read(name))


def read(archive: ZipFile, classes: Collection[str], check: Callable[[Any], None]) -> Any:
    """`classes` are dotted paths. `check` sees each array, number and object, the parts before the whole."""
    unread = set(archive.namelist())

    def member(name: str) -> bytes:
        # Once each, or a small file could fill the memory.
        unread.remove(name)
        return archive.read(name)

    def decode(node: Any) -> Any:
        value = build(node)
        check(value)
        return value

    def build(node: Any) -> Any:
        match node:
            case None | bool() | int() | float() | str():
                return node
            case list():
                return list(map(decode, node))
            case {"tuple": list(items)}:
                return tuple(map(decode, items))
            case {"dict": dict(items)}:
                return {name: decode(item) for name, item in items.items()}
            case {"bytes": str(name)}:
                return member(name)
            case {"array": str(name), "type": str(kind), "shape": list(shape), "order": "C" | "F" as order}:
                return _array(member(name), kind, shape, order)
            case {"scalar": dict(array)}:
                return build(array)[()]
            case {"object": str(path), "state": dict(state)} if path in classes:
                return _object(resolve_name(path), {name: decode(item) for name, item in state.items()})
        raise ValueError("neither plain data nor a listed class")

    return decode(read_json(archive, VALUES))


def _encode(value: Any, member: Callable[[bytes], str]) -> Any:
    match value:
        case np.generic():
            return {"scalar": _encode(np.asarray(value), member)}
        case None | bool() | int() | float() | str():
            return value
        case list():
            return [_encode(item, member) for item in value]
        case tuple():
            return {"tuple": _encode(list(value), member)}
        case dict() if all(isinstance(name, str) for name in value):
            return {"dict": {name: _encode(item, member) for name, item in value.items()}}
        case bytes():
            return {"bytes": member(value)}
        case np.ndarray() if _PLAIN_TYPE.fullmatch(value.dtype.str):
            # The order is kept, since it decides how a product is rounded.
            order: Any = "F" if value.flags.fnc else "C"
            name = member(value.tobytes(order))
            return {"array": name, "type": value.dtype.str, "shape": value.shape, "order": order}
    state = {name: _encode(item, member) for name, item in vars(value).items() if not name.startswith("_")}
    return {"object": f"{type(value).__module__}.{type(value).__name__}", "state": state}


def _array(data: bytes, kind: str, shape: list[int], order: Any) -> np.ndarray:
    if not _PLAIN_TYPE.fullmatch(kind) or (not data and max(shape) > _LONGEST_EMPTY):
        raise ValueError("not an array of numbers or text")
    return np.frombuffer(data, kind).copy().reshape(shape, order=order)


def _object(kind: Any, state: dict[str, Any]) -> Any:
    if any(name.startswith("_") or callable(getattr(kind, name, None)) for name in state):
        raise ValueError("an attribute that would hide a method")
    built = kind.__new__(kind)
    vars(built).update(state)
    return built
