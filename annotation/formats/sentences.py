"""Cut a post into sentences, as spans of its untouched text. Every step is linear in its length."""

import re
from collections.abc import Iterator

from annotation.formats.ascii_art import URL, art_lines

Span = tuple[int, int]

LINE = re.compile(r"[^\r\n\v\f\x85\u2028\u2029]+")
MARKS = "。｡！？!?‼⁇⁈⁉"
CLOSERS = "」』｣）)】》〉〕］\\]”’"
EMOJI = "\u2600-\u27bf\u2b50\u2b55\U0001f300-\U0001faff"
# Brackets with no words in them, perhaps with arms: (´・ω・｀), (^o^)/, m(_ _)m, ヽ(´ー｀)ノ.
FACE = (
    r"(?:m9|[mΣ∑ヽ＼\\ヾ٩⊂])?[(（](?![\d\s.,/:A-Za-z]{1,20}[)）])[^()（）ぁ-んァ-ヶ一-龥]{2,20}[)）]"
    r"(?:[ノﾉ][シｼ]?(?![ァ-ーｦ-ﾟ])|m(?![A-Za-z])|[/／ゞ۶⊃])?"
)
ASIDE = r"[(（](?:[苦爆失嘲微]?笑い?|[泣涙怒汗爆棒呆恥藁]|棒読み|白目|震え声|適当|迫真|確信|小声|真顔)[)）]"
LAUGH = r"[wｗWＷ]+(?![A-Za-zＡ-Ｚａ-ｚ杯]|\.[a-z]|[3３]C)|笑+(?!\w)"
TAIL = rf"[{MARKS}{CLOSERS}…‥～〜♪♡\ufe0f\u200d{EMOJI}]|[.．・･]{{2,}}|[ 　]?(?:{LAUGH}|{ASIDE}|{FACE})"
# A face may hold a mark, as (・・?) does.
TOKEN = re.compile(rf"{URL.pattern}|{FACE}|(?P<end>[{MARKS}](?:{TAIL})*+)")
# After a closing quote, these carry the sentence on: 「…！」と言った.
GOES_ON = re.compile(
    r"[ 　]?(?:[、，,]|と(?!ころで|りあえず|にかく|もかく|ても)|って|っつ|なんて|など|みたい|じゃ(?!あ)|"
    r"[がをにのでへ]|は(?!い)|も(?![うし])|や(?![っはば])|だ(?!から|が|けど)|から|より|[くぐ]らい|的|系|状態|←)"
)
QUOTING = re.compile(r"を|って|っつ|とか|と(?:[い言思聞]|おも|は[い言思])|みたいな|[、，,]")
BRACKET = re.compile(r"[「『｢（(【“]|(?P<close>[」』｣）)】”])")
ANCHOR = re.compile(r"(?:[>＞]{1,2}|≫)\d+(?:[-,，、]\d+)*")
CONTENT = re.compile(rf"[^\W_ーｰﾞﾟ]|[{EMOJI}]|{FACE}")


def sentence_spans(text: str) -> list[Span]:
    """Code-point spans, in order and without white space at their ends.

    ASCII art is in no span, and neither is a line that holds only anchors or punctuation.
    """
    lines = list(LINE.finditer(text))
    art = art_lines([line[0] for line in lines])
    return [
        (line.start() + start, line.start() + end)
        for at, line in enumerate(lines)
        if at not in art
        for start, end in _sentences(line[0])
    ]


def _sentences(line: str) -> list[Span]:
    """A piece that says nothing joins the sentence before it, or at the start of a line the one after."""
    spans: list[Span] = []
    start = 0
    for end in [*_cuts(line), len(line)]:
        piece = line[start:end]
        last = start + len(piece.rstrip())
        if CONTENT.search(ANCHOR.sub("", piece)):
            spans.append((end - len(piece.lstrip()) if spans else len(line) - len(line.lstrip()), last))
        elif spans and last > start:
            spans[-1] = (spans[-1][0], last)
        start = end
    return spans


def _cuts(line: str) -> Iterator[int]:
    ends = [token.span() for token in TOKEN.finditer(line) if token["end"]]
    quoted = _quoted(line) if ends else []
    for mark, end in ends:
        while quoted and quoted[-1][1] <= mark:
            quoted.pop()
        if not (quoted and quoted[-1][0] < mark) and (line[end - 1] in "。｡" or not QUOTING.match(line, end)):
            yield end


def _quoted(line: str) -> list[Span]:
    """The quotations that are part of a longer sentence, last first."""
    opened: list[int] = []
    spans: list[Span] = []
    for bracket in BRACKET.finditer(line):
        if not bracket["close"]:
            opened.append(bracket.start())
        elif opened:
            start = opened.pop()
            if GOES_ON.match(line, bracket.end()):
                while spans and spans[-1][0] > start:
                    spans.pop()
                spans.append((start, bracket.end()))
    return spans[::-1]
