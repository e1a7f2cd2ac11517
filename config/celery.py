"""The Celery app. Its one task only names a job; the job's row says what to do."""

from celery import Celery
from django.conf import settings
from kombu.transport.sqlalchemy import Transport

from annotation import jobs

# As a transport option this would be handed to SQLAlchemy's create_engine, which rejects it.
Transport.polling_interval = 0.1

app = Celery("miwake", broker=settings.BROKER_URL)
app.conf.update(
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
)
app.task(name=jobs.TASK_NAME)(jobs.work_on)
