"""Each way to install the last commit, in a new environment. They need a package index, so set TEST_INSTALLS=1."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.product import ROOT
from tests.server.support import Server

pytestmark = pytest.mark.skipif(not os.environ.get("TEST_INSTALLS"), reason="set TEST_INSTALLS=1")

CONSTRAINTS = ("--constraint", ROOT / "constraints.txt")
WITHOUT_UV = os.pathsep.join(each for each in os.get_exec_path() if not Path(each, "uv").exists())


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr


def new_environment(folder, *packages):
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/pip", "install", *CONSTRAINTS, *packages)
    return folder / "bin"


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", ROOT, folder := tmp_path / "my clone")
    return folder


def assert_works(command, folder):
    with Server(folder, command=(command,)).add_owner() as server:
        assert 'lang="ja"' in server.request("GET", "/accounts/login/", headers={"Accept-Language": "ja"}).text
        assert server.request("GET", "/static/css/app.css").ok
        assert server.browser().get(f"{server.url}/", timeout=60).ok
        answer = server.api("POST", "chat", {"text": "テレビを消して"}).json()
        assert answer["calls"][0]["status"] == "ok"
        assert "ました" in answer["reply"]


def test_a_wheel(clone, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path / "dist", clone)
    shutil.rmtree(clone)
    command = new_environment(tmp_path / "venv", *(tmp_path / "dist").iterdir()) / "smarthome"
    assert_works(command, tmp_path / "elsewhere")

    without_driver = Server(tmp_path, {"DATABASE_URL": "postgres:///home"}, command=(command,))
    assert "-m pip install 'psycopg[binary,pool]'" in without_driver.manage("doctor", check=False).stderr


def test_a_git_url(clone, tmp_path):
    assert_works(new_environment(tmp_path / "venv", f"git+{clone.as_uri()}") / "smarthome", tmp_path / "elsewhere")


@pytest.mark.parametrize("with_uv", [False, True])
def test_run_from_another_folder_twice_at_once(clone, tmp_path, with_uv):
    path = f"{new_environment(tmp_path / 'tools', 'uv')}{os.pathsep}{WITHOUT_UV}" if with_uv else WITHOUT_UV
    variables = os.environ | {"PATH": path, "SMARTHOME_DATA_DIR": str(tmp_path / "data")}
    variables.pop("DJANGO_SETTINGS_MODULE")
    options = {"env": variables, "cwd": tmp_path, "stderr": subprocess.PIPE, "text": True}
    both = [
        subprocess.Popen([clone / "run", "adduser", name, "--role", "guest", "--no-password"], **options)
        for name in ("ben", "chie")
    ]
    said = "".join(each.communicate()[1] for each in both)
    assert [each.returncode for each in both] == [0, 0], said
    assert said.count("Setting up") == 1
    assert ("uv = " in (clone / ".venv/pyvenv.cfg").read_text()) == with_uv
    assert_works(clone / "run", tmp_path / "elsewhere")

    (clone / ".env").write_text("REDIS_URL=redis://127.0.0.1/0\n")
    run(clone / "run", "--version", env=variables)
    run(clone / ".venv/bin/python", "-c", "import channels_redis")
