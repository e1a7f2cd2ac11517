"""2channel threads.

A line is `name<>mail<>date and ID<>body<>title`, numbered by its place in the file. Shitaraba writes
`number<>name<>mail<>date<>body<>title<>ID`.
"""

import html
import re
from collections.abc import Iterator
from typing import IO

from annotation.formats.table import BadRow, Row, Table, excerpt
from annotation.messages import Message

COLUMNS = ["text", "thread", "title", "number", "author", "time", "name", "mail"]
BREAK = re.compile(r" ?<br ?/?> ?", re.IGNORECASE)
TAG = re.compile(r"</?[A-Za-z][^<>]*>")
# html.unescape alone would also turn the `&copy=1` of a URL into `©=1`.
ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9A-Fa-f]{1,6}|[A-Za-z][A-Za-z0-9]{1,30});")
POSTER = re.compile(r"ID:(\S*)")
AFTER_TIME = re.compile(r"(?:ID|BE|HOST|発信元):")
DELETED = {"あぼーん", "あぼ～ん", "あぼ〜ん", "うふ～ん", "＜削除＞"}
NOTICE_TIME = re.compile(r"Over ?\d+|過去ログ|^停止$|^移転$", re.IGNORECASE)


def read(text: IO[str], thread: str) -> Table:
    return Table(COLUMNS, _rows(text, thread))


def _rows(text: IO[str], thread: str) -> Iterator[Row | BadRow]:
    title, place = "", 0
    for line, raw in enumerate(text, 1):
        if not raw.strip():
            continue
        place += 1
        fields = raw.rstrip("\r\n").split("<>")
        if len(fields) >= 7 and fields[0].isdecimal():
            number, name, mail, stamp, body, heading, poster = fields[:7]
        elif len(fields) >= 4:
            name, mail, stamp, body, heading = [*fields, ""][:5]
            number, poster = str(place), ""
        else:
            yield BadRow(line, Message("Not a line of a .dat thread: fields are missing."), excerpt(raw))
            continue
        title = title or _plain(heading).strip()
        name, stamp = _plain(name).strip(), _plain(stamp).strip()
        body = _plain(body.removeprefix(" ").removesuffix(" "))
        dated = any(map(str.isdigit, stamp))
        # A living post may well read あぼーん; a deleted one has lost its date or its name too.
        if body in DELETED and (not dated or name in DELETED):
            yield BadRow(line, Message("A deleted post."), excerpt(body), harmless=True)
        elif NOTICE_TIME.search(stamp) or (place > 1000 and not dated):
            yield BadRow(line, Message("A notice from the board."), excerpt(body), harmless=True)
        else:
            if found := POSTER.search(stamp):
                poster = found[1]
            # 2ch.sc adds .net to the posts that it copied; ??? hides the ID and names nobody.
            author = "" if poster.startswith("???") else poster.strip().removesuffix(".net")
            values = [body, thread, title, number, author, AFTER_TIME.split(stamp)[0].strip(), name, mail]
            yield Row(line, {column: value for column, value in zip(COLUMNS, values, strict=True) if value})


def _plain(markup: str) -> str:
    return ENTITY.sub(lambda entity: html.unescape(entity[0]), TAG.sub("", BREAK.sub("\n", markup)))
