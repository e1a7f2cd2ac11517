from importlib import import_module
from pathlib import Path

from django.apps import AppConfig


class ModelingConfig(AppConfig):
    name = "modeling"

    def ready(self) -> None:
        from annotation.jobs import KINDS, JobKind
        from annotation.sweep import CHORES
        from modeling.runs.training import KIND
        from modeling.verification.serving import SCAN

        KINDS[KIND] = JobKind(
            run="modeling.runs.running.make_run",
            clean_up="modeling.runs.run_files.remove_files",
            trains=True,
            holds_project=True,
        )
        KINDS["word-lists"] = JobKind(run="modeling.word_lists.apply_lists")
        KINDS[SCAN] = JobKind(run="modeling.verification.scanning.scan")
        CHORES.append("modeling.runs.retraining.start_due_runs")
        for registration in sorted(Path(self.path).glob("*/registration.py")):
            import_module(f"modeling.{registration.parent.name}.registration")
