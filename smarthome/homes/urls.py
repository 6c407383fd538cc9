from django.urls import path

from smarthome.homes import webhooks

urlpatterns = [path("webhooks/switchbot/<slug:secret>", webhooks.receive, name="webhook")]
