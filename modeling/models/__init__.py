from modeling.models.lexicons import LexiconEntry
from modeling.models.patterns import ProjectPattern
from modeling.models.runs import ModelSettings, Run

__all__ = ["LexiconEntry", "ModelSettings", "ProjectPattern", "Run"]
