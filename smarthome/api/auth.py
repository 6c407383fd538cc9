from django.http import HttpRequest
from ninja.security import HttpBearer

from smarthome.accounts.actors import Actor, Via, actor_with_token

HOW_TO_AUTHENTICATE = "Send a valid API token as “Authorization: Bearer TOKEN”."


class TokenRequest(HttpRequest):
    auth: Actor


class Token(HttpBearer):
    async def authenticate(self, request: HttpRequest, token: str) -> Actor | None:
        return await actor_with_token(token, Via.API)
