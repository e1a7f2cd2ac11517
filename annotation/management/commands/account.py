from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.urls import reverse

from annotation.management.base import MiwakeCommand
from annotation.models import User
from annotation.people.accounts import delete_account, named_account, password_link, set_disabled


class Command(MiwakeCommand):
    help = "Lists the accounts, or changes one. This is also how the administrator gets a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_mutually_exclusive_group().add_argument
        add("--reset", metavar="NAME", help="print a one-time link that sets a new password")
        add("--disable", metavar="NAME")
        add("--enable", metavar="NAME")
        add("--delete", metavar="NAME", help="the account's labels stay")
        parser.add_argument(
            "--site",
            default=settings.SITE_URL or "http://127.0.0.1:8000",
            help="for the link (default: %(default)s)",
        )

    def handle(self, *args: Any, site: str, **given: Any) -> None:
        if name := given["reset"]:
            secret = password_link(named_account(name), None)
            self.stdout.write(site.rstrip("/") + reverse("set-password", args=[secret]))
        elif name := given["disable"] or given["enable"]:
            set_disabled(named_account(name), bool(given["disable"]), None)
        elif name := given["delete"]:
            delete_account(named_account(name), None)
        else:
            for user in User.objects.order_by("username"):
                marks = ["administrator"] * user.is_superuser + ["disabled"] * (not user.is_active)
                self.stdout.write("\t".join([user.username, *marks]))
