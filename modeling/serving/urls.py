"""The addresses that a forum calls for every post."""

from django.urls import path

from modeling.api.openai_moderations import ModerationsView
from modeling.api.perspective import AnalyzeView
from modeling.api.scoring import ScoreView
from modeling.serving import discovery

urlpatterns = [
    path("api/projects/<str:slug>/score/", ScoreView.as_view(), name="api-score"),
    path("v1/moderations", ModerationsView.as_view(), name="openai-moderations"),
    path(discovery.PATH, AnalyzeView.as_view(), name="perspective-analyze"),
]
