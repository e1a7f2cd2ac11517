import os
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

hypothesis_settings.register_profile("miwake", derandomize=True, deadline=None, max_examples=60)
hypothesis_settings.load_profile("miwake")


def missing(reason):
    """CI installs everything, so there an absent program or corpus is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        missing("the public corpora are not in ../shared")
    return folder
