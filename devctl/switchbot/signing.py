"""SwitchBot's request signature. It covers the token, the time and a nonce, but not the request."""

import base64
import hmac
import time
import uuid


def signature(token: str, secret: str, milliseconds: str, nonce: str) -> str:
    return base64.b64encode(hmac.digest(secret.encode(), f"{token}{milliseconds}{nonce}".encode(), "sha256")).decode()


def signed_headers(token: str, secret: str) -> dict[str, str]:
    milliseconds, nonce = str(time.time_ns() // 1_000_000), str(uuid.uuid4())
    # The service answers 401 if these three names are capitalised.
    return {
        "Authorization": token,
        "t": milliseconds,
        "nonce": nonce,
        "sign": signature(token, secret, milliseconds, nonce),
    }
