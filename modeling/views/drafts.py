from django.http import HttpResponseNotFound as stub
from django.urls import path

urlpatterns = [
    path("check/", stub, name="check-draft"),
    path("p/<str:slug>/check/", stub, name="project-check-draft"),
]
