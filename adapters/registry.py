"""What the registries of language and speech providers share. It imports no SDK."""

from dataclasses import dataclass, replace
from pkgutil import resolve_name
from typing import Any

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
            raise LlmError("unavailable", f"{self.label} needs {error.name}, which is not installed.") from error

    def _check(self, connection: Connection) -> None:
        for field in self.needs:
            if not getattr(connection, field):
                raise LlmError(_FAULT_IN.get(field, "rejected"), f"{self.variables.get(field, field)} is not set.")
        if not (connection.api_key.isascii() and connection.api_key.isprintable()):
            raise LlmError("key", "The key holds characters that no key has.")


def hosted_variables(vendor: str, purpose: str) -> dict[str, str]:
    prefix = vendor.upper()
    return {"api_key": f"{prefix}_API_KEY", "model": f"{prefix}_API_MODEL_{purpose}", "base_url": f"{prefix}_BASE_URL"}
