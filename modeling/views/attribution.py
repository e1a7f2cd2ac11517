from django.http import HttpResponseNotFound as stub
from django.urls import path

urlpatterns = [path("p/<str:slug>/who-wrote/", stub, name="who-wrote")]
