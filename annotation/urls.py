"""Each module of views keeps its own addresses at its foot."""

from django.urls import include, path

PAGES = [
    "accounts",
    "browsing",
    "exporting",
    "guidelines",
    "importing",
    "jobs",
    "labelling",
    "labels",
    "members",
    "pairs",
    "projects",
]
API = ["exports", "imports", "items", "jobs", "labelling", "pairs", "projects"]

urlpatterns = [
    *(path("", include(f"annotation.views.{module}")) for module in PAGES),
    *(path("", include(f"annotation.api.{module}")) for module in API),
]
