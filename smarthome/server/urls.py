from django.urls import path

from smarthome.server import views

urlpatterns = [
    path("phone/", views.phone, name="phone"),
    path("phone/authority.crt", views.authority_certificate, name="authority"),
]
