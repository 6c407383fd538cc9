import pytest
from allauth.socialaccount.models import SocialApp
from django.core.exceptions import ImproperlyConfigured

from smarthome.accounts.identity_providers import identity_providers
from smarthome.accounts.oidc import IdentityProvider

POOL = "https://cognito-idp.ap-northeast-1.amazonaws.com/ap-northeast-1_example"


def test_nothing_is_offered_until_it_is_configured():
    assert identity_providers({"OIDC_NAME": "Ours", "COGNITO_ISSUER": ""}) == []


def test_cognito_and_another_provider_can_be_offered_together():
    cognito = {"COGNITO_CLIENT_ID": "a", "COGNITO_CLIENT_SECRET": "b", "COGNITO_ISSUER": f"{POOL}/"}
    apps = identity_providers(
        cognito | {"OIDC_CLIENT_ID": "c", "OIDC_ISSUER": "https://id.example", "OIDC_NAME": "Ours"}
    )
    assert [(app["name"], app["settings"]["server_url"]) for app in apps] == [
        ("Amazon Cognito", POOL),
        ("Ours", "https://id.example"),
    ]


@pytest.mark.parametrize("issuer", ["", "id.example", "http://id.example", "https://", "https://[oops"])
def test_a_missing_or_unprotected_issuer_stops_start_up_by_name(issuer):
    with pytest.raises(ImproperlyConfigured, match="OIDC_ISSUER"):
        identity_providers({"OIDC_CLIENT_ID": "a", "OIDC_ISSUER": issuer})


def test_the_same_subject_at_another_issuer_is_somebody_else():
    def identity(issuer):
        return IdentityProvider(None, SocialApp(settings={"server_url": issuer})).extract_uid({"sub": "1"})

    assert identity("https://old.example") == identity("https://old.example") != identity("https://new.example")
