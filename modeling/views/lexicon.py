from django.http import HttpResponseNotFound as stub
from django.urls import path

urlpatterns = [path("p/<str:slug>/settings/lexicon/", stub, name="lexicon")]
