"""The Celery app. Its one task, which `miwake worker` registers, only names a job."""

from celery import Celery
from django.conf import settings
from kombu.transport.sqlalchemy import Transport
from kombu.transport.sqlalchemy.models import metadata
from sqlalchemy import DDL, event

BROKER_SECONDS = 2

# As a transport option this would be handed to SQLAlchemy's create_engine, which rejects it.
Transport.polling_interval = 0.1
# Kombu only hides a message that it has delivered, and the SQLite broker would grow with every job.
FORGET_DELIVERED = """
    CREATE TRIGGER IF NOT EXISTS forget_delivered AFTER UPDATE OF visible ON kombu_message
    BEGIN DELETE FROM kombu_message WHERE NOT visible; END
"""
event.listen(metadata, "after_create", DDL(FORGET_DELIVERED))

app = Celery("miwake", broker=settings.BROKER_URL)
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # A request that queues a job must not wait for a broker that is down: the sweep will find the job.
    broker_transport_options={"max_retries": 0}
    | (
        {"socket_connect_timeout": BROKER_SECONDS, "socket_timeout": BROKER_SECONDS}
        if settings.BROKER_URL.startswith("redis")
        else {}
    ),
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)
