"""Find the lines of a post that are a drawing."""

import re
from collections.abc import Sequence
from itertools import groupby

# Posters drop the h of http to avoid a link. A mark at the very end belongs to the sentence.
URL = re.compile(r"(?:h?t?tps?://|www\.(?=[a-z\d]))[!#-'*-;=?-Z_a-z~]*[#-&*+\-/-9=@-Z_a-z~]")
STROKE = re.compile(
    r"[|｜/／\\＼_＿￣‾∧∨Λ∩∪⊂⊃⌒ヽヾゝ丶丿彡≡\u2500-\u259f]|(?<![ァ-ーｦ-ﾟ])[ノﾉ](?![ァ-ーｦ-ﾟ])|::"
)
SYMBOL = re.compile(r"[()（）<>＜＞´｀`'^;:,.\-‐=ﾟ゜]")
# Drawings use letters too, but one at a time or one over and over.
WORD = re.compile(r"[ぁ-んァ-ヶー一-龥ｦ-ﾟA-Za-z0-9Ａ-Ｚａ-ｚ０-９]{2,}")
SHAPES = "ノﾉヽ彡ミﾐ三二ニﾆ一ーｰ人ハﾊ从川ilIjrvxYﾞﾟ"
ALIGNED = re.compile(r"^[\s.]\s|^\s+\W|\S\s\s+\S")
FACE = re.compile(r"[(（][^()（）]{2,20}[)）]")
PROSE, BESIDE, DRAWN = range(3)


def art_lines(lines: Sequence[str]) -> set[int]:
    """The places of the lines that make up drawings of two lines or more, speech balloons included."""
    if len(lines) < 2:
        return set()
    grades = [_grade(line) for line in lines]
    art: set[int] = set()
    for pictured, group in groupby(range(len(lines)), lambda at: grades[at] != PROSE):
        run = list(group)
        if pictured and len(run) > 1 and any(grades[at] == DRAWN for at in run):
            art.update(run)
    return art


def _grade(line: str) -> int:
    """DRAWN is strokes and little else. BESIDE, such as a face, is art only next to a drawn line."""
    line = URL.sub("url", line).rstrip()
    ink = "".join(line.split())
    strokes = len(STROKE.findall(ink))
    words = sum(len(word) for word in WORD.findall(line) if word.strip(SHAPES))
    aligned, face = bool(ALIGNED.search(line)), bool(FACE.search(line))
    wordless = 3 * words < len(ink)
    # A rule between paragraphs is one stroke repeated, and the strokes of ＼(^o^)／ are its arms.
    if wordless and strokes > 1 and len(set(ink)) > 1 and (aligned or not face):
        return DRAWN
    if aligned and (strokes or (wordless and SYMBOL.search(ink)) or (face and len(SYMBOL.findall(ink)) > 2)):
        return BESIDE
    return BESIDE if (wordless and (strokes or face)) or (face and re.search("[＜<]", ink)) else PROSE
