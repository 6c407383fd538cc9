"""The operator's settings, from the environment and from .env files."""

import io
import os
import secrets
import tempfile
from pathlib import Path
from typing import Annotated

from django.core.exceptions import ImproperlyConfigured
from dotenv import load_dotenv
from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import BaseModel, BeforeValidator, Field, PositiveInt, ValidationError

ROOT = Path(__file__).resolve().parent.parent

Words = Annotated[list[str], BeforeValidator(lambda text: text.replace(",", " ").split())]


class Config(BaseModel):
    """Each field is the variable of the same name in capitals. Credentials are read in `homes.credentials`."""

    smarthome_turns_per_minute: PositiveInt = 30
    smarthome_hosts: Words = []
    smarthome_public_url: str = Field("", pattern=r"^https?://[^/\s]+/?$")
    smarthome_old_secrets: Words = []
    switchbot_daily_limit: PositiveInt = 10_000
    database_url: str = ""
    redis_url: str = Field("", pattern=r"^(rediss?|unix)://")


def load() -> tuple[Config, Path]:
    """Return the settings and the data folder. The environment wins, then the .env beside manage.py."""
    load_env_file(ROOT / ".env")
    data_dir = Path(os.environ.get("SMARTHOME_DATA_DIR") or user_data_path("smarthome")).expanduser().resolve()
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"SMARTHOME_DATA_DIR: cannot use {data_dir}: {error.strerror}") from None
    load_env_file(data_dir / ".env")
    try:
        return Config.model_validate({name.lower(): value for name, value in os.environ.items() if value}), data_dir
    except ValidationError as error:
        faults = (f"{str(each['loc'][0]).upper()}: {each['msg']}" for each in error.errors())
        raise ImproperlyConfigured("; ".join(faults)) from None


def load_env_file(path: Path) -> None:
    if not path.is_file():
        return
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ImproperlyConfigured(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    for line in parse_stream(io.StringIO(text)):
        if line.error or (line.key and (line.value is None or not line.key.isascii())):
            # The line itself is not quoted, since it may hold a key.
            raise ImproperlyConfigured(f"{path}, line {line.original.line}: expected NAME=value.")
    load_dotenv(stream=io.StringIO(text), interpolate=False)


def secret_in(data_dir: Path) -> str:
    """The server's secret, made on first use. Linking a whole file into place lets racing processes agree."""
    path = data_dir / "secret"
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=data_dir) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            try:
                os.link(draft.name, path)
            except FileExistsError:
                return path.read_text().strip()
    return path.read_text().strip()
