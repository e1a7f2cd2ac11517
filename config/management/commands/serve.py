import gc
import signal
import sys
import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress.server import BaseWSGIServer, create_server

from annotation.management.base import MiwakeCommand
from annotation.messages import Refusal
from annotation.people.invitations import first_account_secret
from config.addresses import reachable_url
from config.channel import QuietChannel
from config.supervisor import supervised_worker
from modeling.serving.warming import keep_warm

MAX_REQUEST_BYTES = 2 * 1024**3
MODEL_PATIENCE = 0.25


class Command(MiwakeCommand):
    help = "Starts the web server, a worker and the sweep. Ctrl-C stops them all."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 lets the local network in")

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        if not 0 < port < 65536:
            raise Refusal("A port is a number from 1 to 65535.")
        url = reachable_url(host, port)
        if host not in settings.ALLOWED_HOSTS:
            settings.PUBLIC_URL = url
            # A network knows a machine by names that the machine cannot list. The header decides nothing:
            # every page needs sign-in, and no link is mailed.
            settings.ALLOWED_HOSTS = ["*"]
        BaseWSGIServer.channel_class = QuietChannel
        try:
            server = create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=8,
                connection_limit=400,
                max_request_body_size=MAX_REQUEST_BYTES,
                ident="Miwake",
            )
        except (OSError, ValueError) as error:
            raise Refusal(
                "Cannot listen on %(address)s (%(cause)s). Choose another --port or --host.",
                address=f"{host}:{port}",
                cause=str(error),
            ) from error
        # SIGINT too, since a program started in a script's background inherits it as ignored.
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, lambda *_: sys.exit())
        with supervised_worker():
            self.stdout.write(f"Miwake is at {url}{reverse('projects')} (data in {settings.DATA_DIR})")
            if secret := first_account_secret():
                self.stdout.write(f"Create the first account: {url}{reverse('join', args=[secret])}")
            self.stdout.flush()
            # Otherwise each full collection pauses a request to scan all that start-up loaded.
            gc.freeze()
            # A request lets go of the interpreter several times, and must get it back from a large batch.
            sys.setswitchinterval(0.001)
            settings.MODEL_PATIENCE = MODEL_PATIENCE
            threading.Thread(target=keep_warm, daemon=True).start()
            server.run()
