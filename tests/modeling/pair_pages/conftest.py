from io import StringIO

import pytest
from django.core.management import call_command

from annotation.models import Role
from annotation.projects import create_project
from modeling.runs.training import train_now
from tests.modeling.pair_pages.forum import SMALL, write_forum


def command(*arguments):
    output = StringIO()
    call_command(*arguments, "--project", "forum", stdout=output, stderr=StringIO())
    return output.getvalue()


@pytest.fixture
def project(db, tmp_path):
    project = create_project("forum", "author-pair")
    command("import", write_forum(tmp_path / "forum.jsonl"))
    project.refresh_from_db()
    return project


@pytest.fixture
def run(project):
    return train_now(project, parameters=SMALL)


@pytest.fixture
def researcher(member):
    return member(Role.RESEARCHER)
