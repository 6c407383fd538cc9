from django.urls import path

from smarthome.pages import devices, home, preferences, services, setup

urlpatterns = [
    path("home/", home.home, name="home"),
    path("home/cards/", home.cards, name="home-cards"),
    path("home/refresh/", home.refresh, name="home-refresh"),
    path("home/command/", home.command, name="device-command"),
    path("home/control/<path:device_id>", home.device_control, name="device-control"),
    path("devices/", devices.editor, name="devices"),
    path("devices/sync/", devices.sync, name="devices-sync"),
    path("devices/<int:pk>/", devices.options, name="device-options"),
    path("setup/", setup.setup, name="setup"),
    path("settings/", preferences.preferences, name="settings"),
    path("settings/provider/", preferences.choose_provider, name="provider-choose"),
    path("settings/usage/", preferences.usage, name="usage"),
    path("settings/services/", services.overview, name="services"),
    path("settings/services/<slug:name>/", services.service, name="service"),
    path("settings/services/<slug:name>/remove/", services.remove, name="service-remove"),
    path("settings/services/<slug:name>/models/", services.model_picker, name="service-models"),
    path("settings/webhook/", services.switch_webhook, name="webhook-switch"),
]
