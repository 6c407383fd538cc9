from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def identity_providers() -> list[dict[str, str]]:
    """What a page may know of each provider, which is not its secret."""
    return [{"provider_id": app["provider_id"], "name": app["name"]} for app in settings.IDENTITY_PROVIDERS]
