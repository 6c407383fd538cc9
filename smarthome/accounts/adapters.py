"""Where allauth is bent to a server that has no email and no open sign-up."""

import logging
import secrets
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from cryptography.fernet import InvalidToken
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from smarthome.accounts.models import Person
from smarthome.accounts.sessions import recheck_sockets
from smarthome.core.encryption import cipher_for

log = logging.getLogger(__name__)

NEEDLESS_MESSAGES = ("account/messages/logged_in.txt", "account/messages/logged_out.txt")


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def add_message(
        self, request: HttpRequest, level: int, message_template: str | None = None, *args: Any, **kwargs: Any
    ) -> None:
        if message_template not in NEEDLESS_MESSAGES:
            super().add_message(request, level, message_template, *args, **kwargs)

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return reverse("security")

    def logout(self, request: HttpRequest) -> None:
        """Django's own signal comes before the session has ended, when a socket would still find it."""
        person = Person(pk=request.user.pk)
        super().logout(request)
        recheck_sockets(person)


class TwoFactorAdapter(DefaultMFAAdapter):  # type: ignore[misc]
    def encrypt(self, text: str) -> str:
        return cipher_for("two-factor").encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return cipher_for("two-factor").decrypt(encrypted_text).decode()
        except InvalidToken:
            log.error("A two-factor key was sealed with another secret. Run: changepassword NAME --remove-two-factor")
            raise ValidationError(_("The server’s secret has changed, so it cannot check your code.")) from None


class SingleSignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        """The account has no household, and can do nothing until it is invited."""
        return True

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: dict[str, Any]) -> Person:
        person: Person = sociallogin.user
        person.username = free_name(str(data.get("username") or data.get("first_name") or data.get("name") or ""))
        return person

    def get_connect_redirect_url(self, request: HttpRequest, socialaccount: Any) -> str:
        return reverse("security")

    def on_authentication_error(
        self, request: HttpRequest, provider: Any, error: Any = None, exception: Any = None, extra_context: Any = None
    ) -> None:
        # Only the kind of fault: its text can quote the provider's answer, tokens and all.
        log.warning(
            "Single sign-on with %s failed: %s", provider.name, type(exception).__name__ if exception else error
        )


def free_name(wanted: str) -> str:
    """allauth's own choice drops every letter outside ASCII."""
    name = "".join(each for each in Person.normalize_username(wanted) if each.isalnum() or each in "@.+-_")[:100]
    candidate = Person(username=name)
    try:
        candidate.full_clean(exclude=["password"])
    except ValidationError:
        return f"{name or 'person'}-{secrets.token_hex(3)}"
    return name
