from django.http import HttpResponseNotFound
from django.urls import path

urlpatterns = [path("p/<str:slug>/label/", lambda request, slug: HttpResponseNotFound(), name="label")]
