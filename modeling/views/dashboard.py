from django.http import HttpResponseNotFound
from django.urls import path

urlpatterns = [
    path("p/<str:slug>/dashboard/", lambda request, slug: HttpResponseNotFound(), name="dashboard")
]
