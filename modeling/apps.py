from django.apps import AppConfig


class ModelingConfig(AppConfig):
    name = "modeling"

    def ready(self) -> None:
        from annotation.jobs import KINDS, JobKind
        from annotation.sweep import CHORES
        from modeling.comparing import registration  # noqa: F401
        from modeling.training import KIND
        from modeling.verification.serving import SCAN

        KINDS[KIND] = JobKind(run="modeling.running.make_run", clean_up="modeling.run_files.remove_files")
        KINDS["word-lists"] = JobKind(run="modeling.word_lists.apply_lists")
        KINDS[SCAN] = JobKind(run="modeling.verification.scanning.scan")
        CHORES.append("modeling.retraining.start_due_runs")
