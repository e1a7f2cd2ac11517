from modeling.models import filters, moderation, ordering  # noqa: F401
from modeling.models.causes import CauseTag, TextIndex
from modeling.models.comparisons import Comparison
from modeling.models.goals import AppliedGoal, Decision, KeptGoal
from modeling.models.lexicons import LexiconEntry
from modeling.models.patterns import ProjectPattern
from modeling.models.runs import ModelSettings, Run
from modeling.models.slices import SliceSearch
from modeling.models.word_lists import WordList

__all__ = [
    "AppliedGoal",
    "CauseTag",
    "Comparison",
    "Decision",
    "KeptGoal",
    "LexiconEntry",
    "ModelSettings",
    "ProjectPattern",
    "Run",
    "SliceSearch",
    "TextIndex",
    "WordList",
]
