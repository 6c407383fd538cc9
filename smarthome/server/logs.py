import logging

from django.urls import Resolver404, resolve


class WithoutSecrets(logging.Formatter):
    """Django logs the path of a request that fails, and invitation and webhook paths are secrets."""

    def format(self, record: logging.LogRecord) -> str:
        if record.name == "django.security.DisallowedHost":
            refusal = record.getMessage().partition(". ")[0]
            advice = f"{refusal}. If that is this server, add it to SMARTHOME_HOSTS."
            return super().format(logging.makeLogRecord(vars(record) | {"msg": advice, "args": (), "exc_info": None}))
        text = super().format(record)
        path = getattr(getattr(record, "request", None), "path", "/")
        return text if path == "/" else text.replace(path, route_of(path))


def route_of(path: str) -> str:
    """Such as /join/<str:secret>/."""
    try:
        return f"/{resolve(path).route}"
    except Resolver404:
        return "(no such page)"
