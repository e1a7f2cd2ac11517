from django.urls import include, path

PAGES = ["dashboard", "drafts", "lexicon", "patterns", "runs", "sample"]
API = ["drafts", "lexicon", "patterns", "predictions", "runs", "scoring"]

urlpatterns = [
    *(path("", include(f"modeling.views.{module}")) for module in PAGES),
    *(path("", include(f"modeling.api.{module}")) for module in API),
]
