from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.jobs import KINDS, JobKind
        from annotation.sweep import CHORES

        KINDS["import"] = JobKind(
            run="annotation.importing.run_import",
            clean_up="annotation.importing.clean_up",
            holds_project=True,
        )
        KINDS["resettle"] = JobKind(run="annotation.deciding.resettling.run_resettling")
        KINDS["erasure"] = JobKind("annotation.erasing.jobs.run_erasure", textless=True)
        KINDS["clean-file"] = JobKind("annotation.erasing.cleaning.run_cleaning", textless=True)
        KINDS["remove-file"] = JobKind("annotation.importing.removal_job.run_removal", textless=True)
        KINDS["delete-project"] = JobKind("annotation.deleting.run_deletion")
        CHORES.append("annotation.erasing.cleaning.clean_when_quiet")
