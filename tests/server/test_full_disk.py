"""A disk that really is full: a small tmpfs where one may be mounted, and otherwise a limit on the size of files."""

import os
import resource
import subprocess
from contextlib import suppress

import pytest

from tests.server.support import LAMP, commands_to, eventually
from tests.standins.model import ModelServer, call
from tests.standins.switchbot import SwitchBotServer


class Tmpfs:
    def __init__(self, server):
        self.filler = server.data / "filler"

    def fill(self):
        with suppress(OSError), self.filler.open("ab", buffering=0) as filler:
            while True:
                filler.write(bytes(4096))

    def free(self):
        self.filler.unlink(missing_ok=True)


class SizeLimit:
    def __init__(self, server):
        self.server = server

    def fill(self, size=0):
        resource.prlimit(self.server.server.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    def free(self):
        self.fill(resource.RLIM_INFINITY)


class Cloud(SwitchBotServer):
    on_command = None

    def answer(self, request):
        if request.path.endswith("/commands") and self.on_command:
            self.on_command()
        return super().answer(request)


@pytest.fixture(scope="module")
def running(new_server, tmp_path_factory):
    if not hasattr(resource, "prlimit"):
        pytest.skip("needs Linux")
    data = (folder := tmp_path_factory.mktemp("full")) / "data"
    data.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", data]
    mounted = os.geteuid() == 0 and subprocess.run(mount, capture_output=True).returncode == 0
    try:
        with (
            Cloud() as cloud,
            ModelServer() as model,
            new_server(cloud.environment() | model.environment("local"), folder=folder) as server,
        ):
            assert server.device(LAMP)
            server.disk = (Tmpfs if mounted else SizeLimit)(server)
            server.cloud, server.model, server.session = cloud, model, server.browser()
            yield server
    finally:
        if mounted:
            subprocess.run(["umount", data], check=True)


@pytest.fixture
def server(running):
    running.cloud.requests.clear()
    yield running
    running.cloud.on_command = None
    running.disk.free()


def fill(server):
    """SQLite may have room left inside its own files, so use that up too."""
    server.disk.fill()
    eventually(lambda: server.call("control_light", devices=["Nowhere"], power="on").status_code == 503)


def status_of(server, made):
    return server.api("GET", f"calls/{made['id']}").json()["status"]


def test_nothing_is_sent_that_cannot_be_recorded_and_the_api_says_why(server):
    fill(server)
    for answer in (
        server.call("control_light", devices=[LAMP], power="off"),
        server.api("POST", "chat", {"text": "turn off the desk lamp"}),
    ):
        assert answer.status_code == 503
        assert "disk may be full" in answer.json()["detail"]
    assert commands_to(server.cloud) == []

    server.disk.free()
    assert server.call("control_light", devices=[LAMP], power="off").json()["status"] == "ok"


def test_a_page_that_must_save_says_why_it_cannot(server):
    fill(server)
    form = {"name": "Laptop", "csrfmiddlewaretoken": server.session.cookies["csrftoken"]}
    answer = server.session.post(f"{server.url}/settings/tokens/", form, timeout=60)
    assert (answer.status_code, "disk may be full" in answer.text) == (503, True)
    with pytest.raises(AssertionError, match="disk may be full"):
        server.browser()


def test_a_door_is_not_opened_on_an_approval_that_cannot_be_recorded(server):
    waiting = server.call("control_lock", devices=["Front Door"], action="unlock").json()
    fill(server)
    assert server.api("POST", f"calls/{waiting['id']}/approve").status_code == 503
    assert commands_to(server.cloud) == []


def by_function(server):
    return server.call("control_light", devices=[LAMP], power="off").json()


def by_chat(server):
    return server.api("POST", "chat", {"text": "turn off the desk lamp"}).json()["calls"][0]


def by_approval(server):
    waiting = server.call("control_lock", devices=["Front Door"], action="unlock").json()
    return server.api("POST", f"calls/{waiting['id']}/approve").json()


@pytest.mark.parametrize("order", [by_function, by_chat, by_approval])
def test_a_command_whose_outcome_cannot_be_saved_is_owned_up_to_and_saved_later(server, order):
    server.cloud.on_command = lambda: fill(server)
    made = order(server)
    assert made["status"] in ("ok", "unknown")
    assert status_of(server, made) == "unknown"

    server.disk.free()
    eventually(lambda: status_of(server, made) == "ok")
    assert len(commands_to(server.cloud)) == 1


def test_a_model_turn_that_cannot_go_on_still_tells_what_it_sent(server):
    server.cloud.on_command = lambda: fill(server)
    server.model.script(*([call("control_light", devices=[LAMP], power=power)] for power in ("off", "on")))
    answer = server.api("POST", "chat", {"text": "Blink", "provider": "local", "instant": False}).json()
    assert [each["status"] for each in answer["calls"]] == ["ok"]
    assert "disk may be full" in answer["reply"]
    assert "No device was changed" not in answer["reply"]
    assert len(commands_to(server.cloud)) == 1


def test_a_backup_that_does_not_fit_says_so_and_leaves_no_half(server):
    if not isinstance(server.disk, Tmpfs):
        pytest.skip("needs the right to mount a tmpfs")
    server.disk.fill()
    done = server.manage("backup", check=False)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert list((server.data / "backups").iterdir()) == []
