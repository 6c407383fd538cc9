"""The cache that workers share, which holds the counts behind every limit."""

import functools
from typing import Any

import redis
from django.core.cache.backends.redis import RedisCache, RedisCacheClient
from django.db import OperationalError


class Connection(redis.Redis):
    def execute_command(self, *args: Any, **options: Any) -> Any:
        """To the layers above, losing Redis is a storage fault like any other: they refuse, and say so."""
        try:
            return super().execute_command(*args, **options)  # type: ignore[no-untyped-call]
        except redis.RedisError as error:
            raise OperationalError(f"Redis: {error}") from None


@functools.cache
def client_for(url: str, **options: Any) -> RedisCacheClient:
    client: Any = RedisCacheClient([url], **options)
    client._client = Connection
    return client  # type: ignore[no-any-return]


class SharedCache(RedisCache):
    """Django makes a cache for each ASGI request, and its own would connect afresh every time."""

    def __init__(self, url: str, params: dict[str, Any]) -> None:
        super().__init__(url, params)
        self._cache = client_for(url, **params["OPTIONS"])
