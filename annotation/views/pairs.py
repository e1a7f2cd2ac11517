from django.http import HttpResponseNotFound as stub
from django.urls import path

urlpatterns = [path('p/<str:slug>/draw-pairs/', stub, name='draw-pairs')]
