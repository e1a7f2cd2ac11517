"""Importing files into a project.

An `Order` says what to import. `planning` decides what each row means, for the preview and the job alike,
and `storing` writes what it decides.
"""

from annotation.importing.job import clean_up, import_file, import_now, queue_import, run_import
from annotation.importing.order import File, Order
from annotation.importing.planning import preview
from annotation.importing.summary import Summary

__all__ = [
    "File",
    "Order",
    "Summary",
    "clean_up",
    "import_file",
    "import_now",
    "preview",
    "queue_import",
    "run_import",
]
