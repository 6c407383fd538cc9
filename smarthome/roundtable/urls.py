from django.urls import path

from smarthome.roundtable import views

urlpatterns = [
    path("roundtable/", views.lobby, name="roundtable"),
    path("roundtable/personas/", views.personas, name="roundtable-personas"),
    path("roundtable/<uuid:table_id>/", views.discussion, name="roundtable-discussion"),
    path("roundtable/<uuid:table_id>/<slug:action>/", views.act, name="roundtable-act"),
]
