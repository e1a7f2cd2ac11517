"""The versions of what a run's figures depend on."""

import platform
from functools import cache
from importlib import metadata

from modeling.families import family_of
from modeling.methods.registry import find_method
from modeling.models import Run

LIBRARIES = (
    *("miwake", "numpy", "scipy", "scikit-learn", "fugashi", "ipadic"),
    *("ginza", "ja-ginza", "spacy", "sudachipy", "sudachidict-core"),
)
NEURAL = ("gensim", "torch", "transformers")


def versions_for(run: Run) -> dict[str, str]:
    neural = find_method(run.method, family_of(run.project).kind).needs or run.parameters.get("encoder")
    return {name: installed(name) for name in ("Python", *LIBRARIES, *(NEURAL if neural else ()))}


@cache
def installed(name: str) -> str:
    if name == "Python":
        return platform.python_version()
    return next((each.version for each in metadata.distributions(name=name)), "—")
