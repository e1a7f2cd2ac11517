from django.apps import AppConfig


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.jobs import KINDS, JobKind

        KINDS["import"] = JobKind(
            run="annotation.importing.run_import",
            clean_up="annotation.importing.clean_up",
            holds_project=True,
        )
        KINDS["resettle"] = JobKind(run="annotation.deciding.resettling.run_resettling")
        KINDS["erasure"] = JobKind("annotation.erasing.jobs.run_erasure")
        KINDS["clean-file"] = JobKind("annotation.erasing.cleaning.run_cleaning")
        KINDS["delete-project"] = JobKind("annotation.emptying.run_deletion")
