"""The real server in a process of its own, on an empty data folder, as a user runs it."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import requests

ROOT = Path(__file__).resolve().parent.parent
INHERITED = ("PATH", "HOME", "LANG", "TMPDIR")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Product:
    def __init__(self, folder, variables=None, serve_options=(), command=(sys.executable, ROOT / "manage.py")):
        self.folder, self.command, self.serve_options = Path(folder), command, serve_options
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data = self.folder / "data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = self.folder / f"server-{self.port}.log"
        self.server = None
        self.variables = {name: os.environ[name] for name in INHERITED if name in os.environ} | {
            "PYTHON_DOTENV_DISABLED": "1",
            "SMARTHOME_DATA_DIR": str(self.data),
            "SMARTHOME_TURNS_PER_MINUTE": "1000000",
            "SWITCHBOT_DAILY_LIMIT": "10000000",
            **(variables or {}),
        }

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.kill()

    def start(self):
        with self.log.open("ab") as log:
            self.server = subprocess.Popen(
                [*self.command, "serve", "--port", str(self.port), *self.serve_options],
                env=self.variables, cwd=self.folder, stdout=log, stderr=log, start_new_session=True,
            )  # fmt: skip
        deadline = time.monotonic() + 120
        while self.server.poll() is None and time.monotonic() < deadline:
            with suppress(requests.ConnectionError):
                if self.request("GET", "/healthz").ok:
                    return
            time.sleep(0.02)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log.read_text()}")

    def kill(self):
        """As a power cut would."""
        if self.server:
            with suppress(ProcessLookupError):
                os.killpg(self.server.pid, signal.SIGKILL)
            self.server.wait()
            self.server = None

    def manage(self, *arguments, check=True, **options):
        done = subprocess.run(
            [*self.command, *arguments], env=self.variables, cwd=self.folder, capture_output=True, text=True, **options
        )
        if check and done.returncode:
            raise RuntimeError(done.stderr)
        return done

    def token_for_new(self, name, role="owner", *token_options):
        self.manage("adduser", name, "--role", role, "--no-password")
        return self.manage("token", name, *token_options).stdout.strip()

    def request(self, method, path, token=None, **options):
        with requests.Session() as session:
            session.trust_env = False
            if token:
                session.headers["Authorization"] = f"Bearer {token}"
            return session.request(method, self.url + path, timeout=60, **options)
