from django.urls import path

from smarthome.chat.comparison import views

urlpatterns = [
    path("compare/", views.compare, name="compare"),
    path("compare/trial/", views.trial, name="compare-trial"),
]
