"""What the registries of language and speech providers share. It imports no SDK."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any
from urllib.parse import urlsplit

from adapters.llm.base import Connection, Fault, LlmError

_FAULT_IN: dict[str, Fault] = {"api_key": "key", "base_url": "unreachable", "model": "model"}


@dataclass(frozen=True)
class Entry:
    name: str
    label: str
    default_model: str
    needs: tuple[str, ...]  # the fields of a Connection that must not be blank
    variables: dict[str, str]  # from a field of a Connection to its environment variable
    adapter: str  # "module:Class", imported on first use

    def _build(self, connection: Connection) -> Any:
        given = Connection(**{field: value.strip() for field, value in vars(connection).items()})
        given = replace(given, model=given.model or self.default_model)
        self._check(given)
        try:
            return resolve_name(self.adapter)(given)
        except ModuleNotFoundError as error:
            raise LlmError("model", f"{self.label} needs {error.name}, which is not installed.") from error

    def _check(self, connection: Connection) -> None:
        for field in self.needs:
            if not getattr(connection, field):
                raise LlmError(_FAULT_IN.get(field, "rejected"), f"{self.variables.get(field, field)} is not set.")
        if not (connection.api_key.isascii() and connection.api_key.isprintable()):
            raise LlmError("key", "The key holds characters that no key has.")
        if connection.base_url and not _is_web_address(connection.base_url):
            raise LlmError("unreachable", "The address must look like http://host:port/path or https://host/path.")


def hosted_variables(vendor: str, purpose: str) -> dict[str, str]:
    prefix = vendor.upper()
    return {"api_key": f"{prefix}_API_KEY", "model": f"{prefix}_API_MODEL_{purpose}", "base_url": f"{prefix}_BASE_URL"}


def _is_web_address(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0 and text.isprintable()
    except ValueError:
        return False
