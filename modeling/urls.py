from django.urls import include, path

PAGES = [
    "attribution",
    "comparing",
    "dashboard",
    "drafts",
    "habits",
    "harmless",
    "lexicon",
    "patterns",
    "runs",
    "sample",
    "word_lists",
    "verification",
]
API = [
    "attribution",
    "comparing",
    "drafts",
    "lexicon",
    "patterns",
    "predictions",
    "runs",
    "scoring",
    "word_lists",
    "verification",
]

urlpatterns = [
    *(path("", include(f"modeling.views.{module}")) for module in PAGES),
    *(path("", include(f"modeling.api.{module}")) for module in API),
]
