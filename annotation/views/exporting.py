from django.http import HttpResponseNotFound
from django.urls import path

urlpatterns = [path("p/<str:slug>/export/", lambda request, slug: HttpResponseNotFound(), name="export")]
