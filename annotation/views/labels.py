from django.http import HttpResponseNotFound
from django.urls import path

urlpatterns = [path("p/<str:slug>/labels/", lambda request, slug: HttpResponseNotFound(), name="labels")]
