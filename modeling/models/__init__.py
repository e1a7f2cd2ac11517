from modeling.models import causes, filters, goals, moderation, ordering, slices  # noqa: F401
from modeling.models.comparisons import Comparison
from modeling.models.lexicons import LexiconEntry
from modeling.models.patterns import ProjectPattern
from modeling.models.runs import ModelSettings, Run
from modeling.models.word_lists import WordList

__all__ = ["Comparison", "LexiconEntry", "ModelSettings", "ProjectPattern", "Run", "WordList"]
