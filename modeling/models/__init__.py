from modeling.models.lexicons import LexiconEntry
from modeling.models.patterns import ProjectPattern
from modeling.models.runs import ModelSettings, Run
from modeling.models.word_lists import WordList

__all__ = ["LexiconEntry", "ModelSettings", "ProjectPattern", "Run", "WordList"]
