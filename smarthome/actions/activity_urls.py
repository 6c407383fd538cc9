from django.urls import path

from smarthome.actions.activity import activity

urlpatterns = [path("activity/", activity, name="activity")]
