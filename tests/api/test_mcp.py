import subprocess
import sys

import httpx2
import pytest

from smarthome.accounts.models import ApiToken
from smarthome.actions import approvals
from smarthome.actions.models import Call
from smarthome.asgi import application
from tests.api.agent import agent
from tests.household import db
from tests.product import ROOT

LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


async def post(headers, host="localhost", body=LIST_TOOLS):
    async with httpx2.AsyncClient(transport=httpx2.ASGITransport(application)) as client:
        accept = {"Accept": "application/json, text/event-stream"}
        return await client.post(f"http://{host}/mcp", json=body, headers=accept | headers)


async def bearer(home):
    return {"Authorization": f"Bearer {(await home.api()).token}"}


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_an_agent_finds_a_device_and_switches_it(home, mode):
    async with agent(await home.api(), mode) as client:
        listed = (await client.call_tool("list_devices")).structured_content
        lamp = next(each for each in listed["devices"] if each["room"] == "Study")
        done = await client.call_tool("control_light", {"devices": [lamp["name"]], "power": "off"})
    assert listed["demo"] and "control_light" in lamp["functions"]
    assert not done.is_error and done.structured_content["status"] == "ok"
    assert home.sent() == [("Desk Lamp", "turnOff")]
    logged = await db(Call.objects.get)
    assert (logged.via, logged.person_name) == ("mcp", "owner")


async def test_the_tools_are_the_functions_that_rest_offers_and_two_lookups(home):
    api = await home.api()
    async with agent(api) as client:
        tools = {each.name: each.input_schema for each in (await client.list_tools()).tools}
    del tools["list_devices"], tools["get_call"]
    assert tools == {each["name"]: each["parameters"] for each in (await api("GET", "functions")).json()}


@pytest.mark.parametrize(
    ("name", "arguments", "reason"),
    [
        ("control_light", {"devices": ["Desk Lamp"], "brightness": 900}, "from 1 to 100"),
        ("control_light", {"devices": ["Desk Lump"], "power": "on"}, "Desk Lamp"),
        ("control_light", None, "devices is missing"),
        ("approve", {"id": "1"}, "There is no function approve"),
        ("get_call", {"id": "nonsense"}, "no call with that id"),
        ("get_call", {}, "id is missing"),
    ],
)
async def test_a_bad_call_is_an_error_that_says_what_to_change(home, name, arguments, reason):
    async with agent(await home.api()) as client:
        refused = await client.call_tool(name, arguments)
    assert refused.is_error and reason in refused.content[0].text
    assert home.sent() == []


async def test_a_door_waits_for_a_person_even_if_the_token_could_approve(home):
    async with agent(await home.api(can_approve=True)) as client:
        asked = await client.call_tool("control_lock", {"devices": ["Front Door"], "action": "unlock"})
        call_id = asked.structured_content["id"]
        waiting = await client.call_tool("get_call", {"id": call_id})
        assert waiting.structured_content["status"] == "needs_approval" and home.sent() == []
        await approvals.approve(await home.actor(), call_id)
        assert (await client.call_tool("get_call", {"id": call_id})).structured_content["status"] == "ok"
    assert home.sent() == [("Front Door", "unlock")]


async def test_a_call_is_hidden_from_guests_and_other_households(home, neighbours):
    made = await home.call("get_status", devices=["Fan"])
    for api in (await home.api(home.guest), await neighbours.api()):
        async with agent(api) as client:
            assert (await client.call_tool("get_call", {"id": str(made.pk)})).is_error


async def test_calls_are_throttled(home, settings):
    settings.TURNS_PER_MINUTE = 0
    async with agent(await home.api()) as client:
        refused = await client.call_tool("set_power", {"devices": ["Fan"], "power": "on"})
    assert refused.is_error and "Wait a moment" in refused.content[0].text and home.sent() == []


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer sh_wrong"}, {"Authorization": "Basic b3duZXI="}])
async def test_it_takes_a_token(home, headers):
    answer = await post(headers)
    assert (answer.status_code, answer.headers["WWW-Authenticate"]) == (401, "Bearer")


async def test_a_revoked_token_stops_at_once(home):
    headers = await bearer(home)
    assert (await post(headers)).status_code == 200
    await db(ApiToken.objects.all().delete)
    assert (await post(headers)).status_code == 401


async def test_it_answers_to_the_names_that_the_server_goes_by(home, settings):
    headers = await bearer(home)
    assert (await post(headers, "pi.local:8000")).status_code == 421
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "pi.local"]
    assert (await post(headers, "pi.local:8000")).status_code == 200
    assert (await post(headers | {"Origin": "http://other.test"}, "pi.local:8000")).status_code == 403


async def test_an_oversized_request_is_refused(home):
    assert (await post(await bearer(home), body=LIST_TOOLS | {"padding": "x" * 70_000})).status_code == 413


async def test_so_is_one_that_does_not_declare_its_size(home):
    async def chunks():
        for _ in range(3):
            yield b" " * 40_000

    headers = await bearer(home) | {"Accept": "application/json", "Content-Type": "application/json"}
    async with httpx2.AsyncClient(transport=httpx2.ASGITransport(application)) as client:
        assert (await client.post("http://localhost/mcp", content=chunks(), headers=headers)).status_code == 413


def test_the_sdk_is_not_loaded_at_start():
    check = "import sys, smarthome.asgi, smarthome.urls; sys.exit('mcp' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=True)
