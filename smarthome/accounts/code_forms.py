"""allauth's forms for a two-factor code, which a Japanese keyboard may type in full-width digits."""

from typing import Any

from allauth.mfa.base import forms as login_forms
from allauth.mfa.totp import forms as totp_forms

from smarthome.accounts.models import folded


class AnyWidth:
    cleaned_data: dict[str, Any]

    def clean_code(self) -> Any:
        self.cleaned_data["code"] = folded(self.cleaned_data["code"])
        return super().clean_code()  # type: ignore[misc]


class LoginCodeForm(AnyWidth, login_forms.AuthenticateForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["code"].widget.attrs |= {"inputmode": "numeric", "autofocus": True}


class FirstCodeForm(AnyWidth, totp_forms.ActivateTOTPForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["code"].widget.attrs["inputmode"] = "numeric"
