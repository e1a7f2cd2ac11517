"""Guess which column holds what."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from annotation.messages import Refusal

# Each role's names, likeliest first, as `fold` writes them.
NAMES = {
    role: names.split()
    for role, names in {
        "text": "text 本文 テキスト body content 投稿内容 投稿本文 書き込み 書込み 書き込み内容 レス内容 "
        "内容 sentence 文書 文章 文 発言 発言内容 message メッセージ fulltext posttext tweet ツイート "
        "comment コメント post 投稿 レス review レビュー utterance 発話",
        "label": "label ラベル labels 正解ラベル 正解 判定 class クラス category 分類 カテゴリ カテゴリー",
        "id": "id postid 投稿id レスid 記事id 文書id tweetid commentid messageid docid 識別子 管理番号",
        "thread": "thread threadid スレッド スレッドid スレ スレid スレッド番号 スレ番号 threadkey",
        "title": "title threadtitle タイトル スレタイ スレッドタイトル スレッド名 スレ名 題名 件名",
        "number": "number レス番号 レス番 レスno resno postnumber postno 投稿番号 番号 no num",
        "author": "author authorid 投稿者id ユーザーid ユーザid userid posterid 投稿者 投稿者名 著者 作者 "
        "筆者 発言者 poster user username ユーザー ユーザー名 speaker",
        "time": "time 投稿日時 日時 datetime timestamp postedat date 投稿日 日付 時刻 投稿時刻 createdat",
        "annotator": "annotator annotatorid アノテーター アノテータ 作業者 評価者 判定者 注釈者 rater coder",
        "split": "split 分割 データ分割 subset",
        "skipped": "skipped スキップ",
        "flagged": "flagged フラグ",
        "note": "note メモ",
    }.items()
}
# Only where items are sentences; elsewhere these are ordinary columns.
SENTENCE_NAMES = {
    "kind": ["kind", "種類", "皮肉の種類", "sarcasmkind", "sarcasmtype", "種別"],
    "start": ["start"],
    "end": ["end"],
    "post": ["post"],
}
# Only where items are author pairs.
PAIR_NAMES = {
    "references": [
        "references",
        "reference",
        "referencetexts",
        "referencetext",
        "referenceposts",
        "referencepost",
        "refs",
        "ref",
        "knowntexts",
        "knowntext",
        "参照",
        "参照文",
        "参照文書",
        "参照投稿",
        "参照テキスト",
        "参照本文",
    ],
    "answer": ["answer", "knownanswer", "sameauthor", "same", "truth", "groundtruth", "正解", "答え"],
    "reference_author": [
        "referenceauthor",
        "refauthor",
        "knownauthor",
        "参照著者",
        "参照投稿者",
        "参照作者",
        "author2",
        "authorb",
    ],
}
# A pair's text and author, before the names that any post's may have.
QUESTIONED_NAMES = {
    "text": [
        "questioned",
        "questionedtext",
        "questionedpost",
        "unknowntext",
        "対象",
        "対象文",
        "対象文書",
        "対象投稿",
        "対象テキスト",
        "対象本文",
    ],
    "author": ["questionedauthor", "対象著者", "対象投稿者", "対象作者", "author1", "authora"],
}
# The two columns of a table that sets one text against another.
SIDES = [("text1", "text2"), ("texta", "textb"), ("本文1", "本文2"), ("テキスト1", "テキスト2")]
# Together they say where a row's text lies in its post.
SPAN_ROLES = ("start", "end", "post")
ROLES = (*NAMES, *SENTENCE_NAMES, *PAIR_NAMES)
# These describe one person's annotation, so without an annotator they are ordinary columns.
ANNOTATION_ROLES = ("skipped", "flagged", "note")
KNOWN = {name for names in NAMES.values() for name in names} | {"name", "名前"}
KNOWN |= {name + end for name in PAIR_NAMES["references"] for end in ("", "1")}
KNOWN |= {*QUESTIONED_NAMES["text"], *chain.from_iterable(SIDES)}
# Such as wK9tD0N30: 8 or 9 characters of Base64 with both cases.
POSTER_ID = re.compile(r"ID:.+|\?\?\?.*|(?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9+/]{8,9}(\.net)?")


def fold(name: str) -> str:
    return re.sub(r"[\s_.#:\ufeff-]+", "", unicodedata.normalize("NFKC", name[:100]).casefold())


def names_text(cell: str) -> bool:
    return fold(cell) in NAMES["text"]


def assign_roles(
    columns: Sequence[str], sample: Sequence[Mapping[str, Any]], chosen: Mapping[str, str], kind: str
) -> dict[str, str]:
    """Map roles to columns: the user's choice first, then by name, then by what the first rows hold."""
    sentences = kind == "sentence"
    roles = {role: _find(name, columns) for role, name in chosen.items() if name}
    if unknown := set(chosen) - set(ROLES):
        raise Refusal("“%(name)s” is not a role. Use: %(roles)s.", name=min(unknown), roles=", ".join(ROLES))
    if misplaced := set() if sentences else roles.keys() & SENTENCE_NAMES:
        raise Refusal("The role “%(name)s” is only for projects that label sentences.", name=min(misplaced))
    if misplaced := set() if kind == "pair" else roles.keys() & PAIR_NAMES:
        raise Refusal("The role “%(name)s” is only for projects of author pairs.", name=min(misplaced))
    if kind == "pair":
        roles |= _pair_roles(columns, roles, sample, chosen)
        # Posts for the pool make no item that a label could go to.
        chosen = {**({} if "references" in roles else {"label": "", "annotator": ""}), **chosen, **roles}
    taken = {*roles.values(), *further_references(columns, roles)}
    free = [column for column in columns if column not in taken]
    folded = {fold(column): column for column in reversed(free)}
    for role, names in NAMES.items():
        if role in chosen or (role in ANNOTATION_ROLES and "annotator" not in roles):
            continue
        found = [role] if role in free else [folded[name] for name in names if name in folded]
        if found := [column for column in found if _fits(role, column, sample)]:
            roles[role] = found[0]
    if "id" in roles and "id" not in chosen and _names_posters(roles, columns, sample):
        poster = roles.pop("id")
        if "author" not in chosen:
            roles["author"] = poster
        if other := [folded[name] for name in NAMES["id"][1:] if name in folded]:
            roles["id"] = other[0]
    if sentences:
        left = {name: column for name, column in folded.items() if column not in roles.values()}
        roles |= _sentence_roles(left, roles, sample, chosen)
    if "text" not in roles and "text" not in chosen:
        lengths = {column: _prose(column, sample) for column in free if column not in roles.values()}
        if any(lengths.values()):
            roles["text"] = max(lengths, key=lengths.__getitem__)
    return {role: roles[role] for role in ROLES if role in roles}


def further_references(columns: Sequence[str], roles: Mapping[str, str]) -> list[str]:
    """Numbered columns go with the one that has the role, as `reference2` does with `reference1`."""
    first = fold(roles.get("references", ""))
    if first in ("", "references") or first.startswith("column"):
        return []
    return [name for name in columns if _stem(name) == _stem(first) and name not in roles.values()]


def _stem(column: str) -> str:
    return fold(column).rstrip("0123456789")


def _pair_roles(
    columns: Sequence[str],
    roles: Mapping[str, str],
    sample: Sequence[Mapping[str, Any]],
    chosen: Mapping[str, str],
) -> dict[str, str]:
    """None without a column of references: a file of posts may have its own `answer`."""
    free = [column for column in columns if column not in roles.values()]
    folded = {fold(column): column for column in reversed(free)}
    guessed = {
        role: folded[name]
        for role, names in (PAIR_NAMES | QUESTIONED_NAMES).items()
        for name in reversed(names)
        if name in folded and role != "references"
    }
    # On a board, `references` may as well be links, or the numbers of the posts replied to.
    named = [name for name in free if _stem(name) in PAIR_NAMES["references"] and not _links(name, sample)]
    sides = [(folded[a], folded[b]) for a, b in SIDES if a in folded and b in folded]
    if named:
        guessed["references"] = folded["references"] if folded.get("references") in named else named[0]
    elif sides:
        guessed["text"], guessed["references"] = sides[0]
    if "pairid" in folded:
        guessed["id"] = folded["pairid"]
    guessed = {role: column for role, column in guessed.items() if role not in chosen}
    return guessed if "references" in {*roles, *guessed} else {}


def _links(column: str, sample: Sequence[Mapping[str, Any]]) -> bool:
    values = [str(value) for row in sample if (value := row.get(column))]
    return bool(values) and all(re.fullmatch(r"[\d\s>,\[\]]+|https?://\S+", value) for value in values)


def _sentence_roles(
    left: Mapping[str, str],
    roles: Mapping[str, str],
    sample: Sequence[Mapping[str, Any]],
    chosen: Mapping[str, str],
) -> dict[str, str]:
    """Columns that only share the names of the offsets, with no text inside its `post`, are left alone."""
    guessed = {
        role: left[name]
        for role, names in SENTENCE_NAMES.items()
        for name in reversed(names)
        if name in left and role not in chosen
    }
    both = {**roles, **guessed}
    if both.keys() >= {"text", *SPAN_ROLES} and any(
        str(row.get(both["text"])) in str(row.get(both["post"], "")) for row in sample
    ):
        return guessed
    return {role: column for role, column in guessed.items() if role not in SPAN_ROLES}


def _find(name: str, columns: Sequence[str]) -> str:
    found = [name] if name in columns else [column for column in columns if fold(column) == fold(name)]
    if not found:
        raise Refusal(
            "There is no column “%(name)s”. The columns are: %(columns)s.",
            name=name,
            columns=", ".join(columns),
        )
    return found[0]


def _fits(role: str, column: str, sample: Sequence[Mapping[str, Any]]) -> bool:
    """A column that only shares a role's name, such as a `user` object, is kept as it is."""
    values = [value for row in sample if (value := row.get(column))]
    return not values or role == "label" or not all(isinstance(value, list | dict) for value in values)


def _prose(column: str, sample: Sequence[Mapping[str, Any]]) -> int:
    """How much Japanese a column holds, or failing that how many spaced words; URLs and ids score nothing."""
    values = [value for row in sample if isinstance(value := row.get(column), str)]
    return sum(len(re.findall(r"[^\x00-\x7f]|[A-Za-z] [A-Za-z]", value[:200])) for value in values)


def _names_posters(
    roles: Mapping[str, str], columns: Sequence[str], sample: Sequence[Mapping[str, Any]]
) -> bool:
    """On 5channel and in tables copied from it, `ID` names the poster and not the post."""
    column = roles["id"]
    values = [str(value).strip() for row in sample if (value := row.get(column))]
    if fold(column) != "id" or all(value.isdigit() for value in values):
        return False
    if (column, roles.get("author")) == ("id", "author"):
        return False
    named = any(fold(name) in ("name", "名前") for name in columns)
    shaped = 2 * sum(bool(POSTER_ID.fullmatch(value[:40])) for value in values) > len(values)
    if "number" not in roles:
        if named and "time" in roles and column != "id":
            return True
        return shaped and (named or "time" in roles or "thread" in roles or len(set(values)) < len(values))
    posts = {(str(row[column]), str(row.get(roles["number"]))) for row in sample if row.get(column)}
    repeats = len(posts) > len({poster for poster, _ in posts})
    return shaped or named or repeats or fold(roles["number"]).startswith(("レス", "res"))
