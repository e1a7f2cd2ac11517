"""Finding the words of the starter list of insults where they are used to insult."""

import re
from collections.abc import Mapping

from modeling.text.morphemes import morphemes
from modeling.text.polarity import Expression, Lexicon, starter_insults
from modeling.text.spelling import expression_key, spellings

# Model-labelled, like the list itself. These hide the insult within them.
_HARMLESS = """
馬鹿にならない 馬鹿にできない 馬鹿にする 馬鹿売れ 馬鹿受け 馬鹿正直 馬鹿騒ぎ 馬鹿笑い 馬鹿話 馬鹿高い 親馬鹿
バカにならない バカにできない バカにする バカ売れ 親バカ ばかにならない ばかにできない ばかにする
釣り馬鹿 野球馬鹿 アホ毛 時差ボケ 寝ボケ 休みボケ 天然ボケ ボケ防止 ボケ役 雑魚寝 雑魚敵 ガキ大将 ガキの頃
野菜くず パンくず 紙くず 食べカス 消しカス 燃えカス 搾りカス 鳥の糞 犬の糞 猫の糞
"""
# These also name a thing, so they count only when said of someone.
_ALSO_LITERAL = """
生ゴミ 害虫 寄生虫 蛆虫 糖質 厨房 小物 底辺 雑魚 ボケ チビ 化け物 変態 畜生 外道 劣等 痴呆 ストーカー
クレーマー 犯罪者 詐欺師 工作員 ポンコツ 発狂 キチ 社畜 ゴミ 厄介者
"""
# Once normalised, these are spelt like everyday words (死ぬ, おばあさん), so the text must agree too.
_AS_WRITTEN = {
    "死ね": "死ね(?![ばなるたずま])",
    "ババア": "[ばバﾊ]ﾞ?[ばバﾊ]|婆(?![さち])",
    "ジジイ": "[じジｼ]ﾞ?[じジｼ]|爺(?![さち])",
    "黙ってろ": ".{1,4}ろ",
    "引っ込んでろ": ".{1,6}ろ",
    "引っ込め": ".{1,3}め(?![るたてなまば])",
    "病院行け": ".{1,4}け(?![るたてなまば])",
    "役立たず": ".{1,4}ず(?!に)",
    "行き遅れ": ".{1,4}れ(?![るたてなまば])",
    "てめえ": "てめ|テメ",
    "糞": "(?!ふん|フン)",
}
_SOMEONE = re.compile(
    r"お前|おまえ|オマエ|てめ|あんた|[こそあ]いつ|[コソア]イツ|やつ|ヤツ|奴|連中|野郎|[>＞]{2}\d"
)
_NAME_CALLING = re.compile(r"ども|共|め(?![っちん])|乙|風情|のくせ|(?:が|かよ|だろ)[\s。！!wｗ]*$")
_AS_A_THING = re.compile("[をに箱袋屋]|出し|捨て|拾い")
_REPORTED = re.compile(
    r"[」』]?(?:(?:だ?と|って|なんて|とか)(?:言われ|いわれ|呼ばれ|罵られ|書かれ|いう言葉|(?:呼ぶ|言う)のは)"
    r"|呼ばわり|扱いされ)"
)
_ONESELF = re.compile(r"(?:私|わたし|僕|俺|自分)(?:は|が|も|って)、?(?:本当に|ほんと|なんて)?$")
_DENIED = re.compile(r"なんかじゃな|だなんて[思言][っわ]て?い?(?:な|ませ)")
# In kana Sudachi cuts these in two (し・ね, あ・ほか). Each is respelt at the same length, so offsets hold.
_RESPELT = {
    "死ね": re.compile(
        r"(?:(?<![\w」』）)])|(?<=お前|早く|カス|アホ|バカ|クズ|はよ)|(?<=おまえ|マジで|まじで|いから)|(?<=さっさと))"
        r"しね(?=[よや]?(?:[^\wー～〜]|[wｗ]|$)|カス|ボケ|クズ|ばいい)"
    ),
    "アホ": re.compile(
        r"(?<![まゃなさあ])あほ(?=か(?![のにもはでら])|[やなだ]|じゃ|ちゃう|すぎ|みたい|\W|$)"
    ),
}
_AROUND = 12


class Insults:
    """The starter insults, less those that a polarity lexicon holds to be neutral or positive."""

    def __init__(self, entries: Mapping[str, int]) -> None:
        harmless = [*_HARMLESS.split(), *(entry for entry, polarity in entries.items() if polarity >= 0)]
        excused = {expression_key(entry) for entry in harmless}
        listed = [*starter_insults(), *_ALSO_LITERAL.split(), "ばか", "あほ"]
        insults = {insult: -1 for insult in listed if expression_key(insult) not in excused}
        self._lexicon = Lexicon(dict.fromkeys(harmless, 0) | insults)
        self._also_literal = {expression_key(word) for word in _ALSO_LITERAL.split()}
        self._as_written = {expression_key(word): re.compile(form) for word, form in _AS_WRITTEN.items()}

    def find(self, sentence: str) -> list[Expression]:
        """Leaves out an insult that is negated, reported, meant literally or aimed at the writer."""
        for spelling, kana in _RESPELT.items():
            sentence = kana.sub(spelling, sentence)
        words, of_someone = morphemes(sentence), bool(_SOMEONE.search(sentence))
        spelt = spellings(words)
        return [
            found
            for found in self._lexicon.find(words)
            if not (found.negated or _disowned(found, sentence))
            and self._is_meant(found, "".join(spelt[found.first : found.last + 1]), sentence, of_someone)
        ]

    def _is_meant(self, found: Expression, key: str, sentence: str, of_someone: bool) -> bool:
        if key in self._as_written:
            return bool(self._as_written[key].match(sentence, found.start))
        if key not in self._also_literal or _NAME_CALLING.match(sentence, found.end):
            return True
        return of_someone and not _AS_A_THING.match(sentence, found.end)


def _disowned(found: Expression, sentence: str) -> bool:
    return bool(
        _REPORTED.match(sentence, found.end)
        or _DENIED.match(sentence, found.end)
        or _ONESELF.search(sentence, max(found.start - _AROUND, 0), found.start)
    )
