"""Calls that an operator can paste, as the Set-up page shows them."""

from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from annotation.models import Project

EXAMPLE = "お前は二度と来るな"


@dataclass(frozen=True)
class Snippet:
    name: str
    code: str

    @property
    def lines(self) -> int:
        return self.code.count("\n") + 1


def snippets(project: Project, url: str, token: str) -> list[Snippet]:
    def curl(name: str, fields: str) -> str:
        return f"""\
curl {url}{reverse(name, args=[project.slug])} \\
  -H 'Authorization: Bearer {token}' \\
  -H 'Content-Type: application/json' \\
  -d '{{{fields}"text": "{EXAMPLE}"}}'"""

    openai = f"""\
from openai import OpenAI

client = OpenAI(base_url="{url}/v1", api_key="{token}")
print(client.moderations.create(input="{EXAMPLE}").results[0].flagged)"""
    perspective = f"""\
from googleapiclient.discovery import build

client = build(
    "commentanalyzer", "v1alpha1", developerKey="{token}", static_discovery=False,
    discoveryServiceUrl="{url}/$discovery/rest?version=v1alpha1",
)
body = {{"comment": {{"text": "{EXAMPLE}"}}, "requestedAttributes": {{"TOXICITY": {{}}}}}}
print(client.comments().analyze(body=body).execute()["attributeScores"])"""
    return [
        Snippet(_("Score a post"), curl("api-score", "")),
        Snippet(_("Submit a post for moderation"), curl("api-submissions", '"id": "1042", "thread": "88", ')),
        Snippet("OpenAI", openai),
        Snippet("Perspective", perspective),
    ]
