"""What is taken from an identity provider. allauth loads this only when one is configured."""

import hashlib

from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider

from devctl.devices import Json


class IdentityProvider(OpenIDConnectProvider):  # type: ignore[misc]
    package = OpenIDConnectProvider.get_package()

    def extract_uid(self, data: Json) -> str:
        """A subject is unique only at its issuer. If the operator changes that, its "1" is somebody else."""
        issuer = self.app.settings["server_url"]
        return hashlib.sha256(f"{issuer} {super().extract_uid(data)}".encode()).hexdigest()

    def extract_email_addresses(self, data: Json) -> list[object]:
        """An address proves nothing about who owns an account here, so none is kept or matched."""
        return []

    def extract_extra_data(self, data: Json) -> Json:
        return {}
