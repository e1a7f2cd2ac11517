from django.http import HttpResponseNotFound
from django.urls import path

urlpatterns = [path("p/<str:slug>/import/", lambda request, slug: HttpResponseNotFound(), name="import")]
