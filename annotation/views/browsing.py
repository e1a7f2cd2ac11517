from django.http import HttpResponseNotFound
from django.urls import path

urlpatterns = [path("p/<str:slug>/browse/", lambda request, slug: HttpResponseNotFound(), name="browse")]
