import gc
import signal
import sys
import threading
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress.server import BaseWSGIServer, MultiSocketServer, create_server

from annotation.management.base import MiwakeCommand
from annotation.messages import Refusal
from annotation.people.invitations import first_account_secret
from config.addresses import THIS_MACHINE, reachable_url
from config.channel import QuietChannel
from config.preloading import warm_up
from config.same_key import announce_key
from config.sole_server import sole_server
from config.supervisor import supervised_worker

MAX_REQUEST_BYTES = 2 * 1024**3
MODEL_PATIENCE = 0.25
# Only the last address of X-Forwarded-For counts: the proxy wrote it, and the client all before it.
BEHIND_A_PROXY: dict[str, Any] = {
    "trusted_proxy": "*",
    "trusted_proxy_count": 1,
    "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
}


class Command(MiwakeCommand):
    help = "Starts the web server and a worker. Ctrl-C stops both."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets the local network in")
        parser.add_argument("--no-worker", action="store_true", help="when `miwake worker` runs elsewhere")

    def execute(self, *args: Any, **options: Any) -> str | None:
        # Before migrating, which must not happen under a running server.
        with sole_server(settings.SITE_URL or reachable_url(options["host"], options["port"])):
            # Start-up makes little garbage, and looking for it takes a quarter of the time.
            gc.disable()
            return super().execute(*args, **options)

    def handle(self, *args: Any, host: str, port: int, no_worker: bool, **options: Any) -> None:
        url = settings.SITE_URL or reachable_url(host, port)
        if not settings.SITE_URL and host not in THIS_MACHINE:
            settings.PUBLIC_URL = url
            # A network knows a machine by names that the machine cannot list. The header decides nothing:
            # every page needs sign-in, and no link is mailed.
            settings.ALLOWED_HOSTS = ["*"]
        server = _listen(host, port)
        # SIGINT too, since a program started in a script's background inherits it as ignored.
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, lambda *_: sys.exit())
        announce_key()
        secret = first_account_secret()
        with nullcontext() if no_worker else supervised_worker():
            self.stdout.write(f"Miwake is at {url}{reverse('projects')} (data in {settings.DATA_DIR})")
            if secret:
                self.stdout.write(f"Create the first account: {url}{reverse('join', args=[secret])}")
            self.stdout.flush()
            # Otherwise each full collection pauses a request to scan all that start-up loaded.
            gc.freeze()
            gc.enable()
            # A request lets go of the interpreter several times, and must get it back from a large batch.
            sys.setswitchinterval(0.001)
            settings.MODEL_PATIENCE = MODEL_PATIENCE
            threading.Thread(target=warm_up, daemon=True).start()
            server.run()


def _listen(host: str, port: int) -> BaseWSGIServer | MultiSocketServer:
    if not 0 < port < 65536:
        raise Refusal("A port is a number from 1 to 65535.")
    BaseWSGIServer.channel_class = QuietChannel
    try:
        return create_server(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=8,
            connection_limit=400,
            max_request_body_size=MAX_REQUEST_BYTES,
            ident="Miwake",
            **BEHIND_A_PROXY if settings.SECURE_SSL_REDIRECT else {},
        )
    except (OSError, ValueError) as error:
        raise Refusal(
            "Cannot listen on %(address)s (%(cause)s). Choose another --port or --host.",
            address=f"{host}:{port}",
            cause=str(error),
        ) from error
