import json
from argparse import ArgumentParser
from typing import Any

from django.utils import translation

from annotation.management.base import MiwakeCommand
from annotation.projects import named_project
from modeling.agreement.report import agreement
from modeling.agreement.tables import agreement_tables, verdict_of
from modeling.api.agreement import AgreementSerializer
from modeling.taking.markup import markdown


class Command(MiwakeCommand):
    help = "Prints how far a project's annotators agree."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--project", required=True, metavar="NAME")
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--guidelines", type=int, metavar="VERSION", help="only labels given under it")

    def handle(self, *args: Any, **options: Any) -> None:
        report = agreement(named_project(options["project"]), options["guidelines"])
        if options["json"]:
            self.stdout.write(json.dumps(AgreementSerializer(report).data, ensure_ascii=False))
            return
        with translation.override("en"):
            self.stdout.write(f"{verdict_of(report)}\n\n{markdown(agreement_tables(report))}")
