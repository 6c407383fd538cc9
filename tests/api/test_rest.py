import uuid

import pytest
from django.test import AsyncClient

from tests.household import Api


async def test_a_session_or_a_wrong_token_is_not_enough(home):
    assert (await (await home.browser()).get("/api/devices")).status_code == 401
    assert (await Api("sh_wrong")("GET", "devices")).status_code == 401


async def test_a_turn_gives_its_reply_and_calls_and_is_kept(home):
    api = await home.api()
    turn = (await api("POST", "chat", {"text": "turn off the tv"})).json()
    assert (turn["reply"], turn["answered_by"]) == ("Sent “off” to TV.", "builtin")
    (call,) = turn["calls"]
    assert (call["function"], call["status"]) == ("control_media", "ok")
    assert [(each["name"], each["status"]) for each in call["results"]] == [("TV", "sent")]
    assert (await api("GET", f"calls/{call['id']}")).json() == call
    (message,) = (await api("GET", f"conversations/{turn['conversation']}")).json()["messages"]
    assert (message["text"], message["calls"]) == ("turn off the tv", [call])


async def test_omitted_options_come_from_the_persons_settings(home, model):
    home.owner.provider, home.owner.instant = "local", False
    await home.owner.asave()
    api = await home.api()
    assert (await api("POST", "chat", {"text": "turn off the tv"})).json()["answered_by"] == "local"
    assert (await api("POST", "chat", {"text": "turn off the tv", "instant": True})).json()["answered_by"] == "builtin"


async def test_a_conversation_is_its_owners_alone(home):
    api, other = await home.api(home.member), await home.api()
    path = "conversations/" + (await api("POST", "chat", {"text": "hello"})).json()["conversation"]
    assert [(await other(method, path)).status_code for method in ("GET", "DELETE")] == [404, 404]
    assert (await other("GET", "conversations")).json() == []
    assert (await api("DELETE", path)).status_code == 204


async def test_approving_needs_a_token_that_was_made_for_it(home):
    api = await home.api()
    call = (await api("POST", "functions/control_lock", {"devices": ["Front Door"], "action": "unlock"})).json()
    assert call["status"] == "needs_approval"
    approve = f"calls/{call['id']}/approve"
    for refused in (api, await home.api(home.guest, can_approve=True)):
        assert (await refused("POST", approve)).status_code == 403
    assert (await (await home.api(can_approve=True))("POST", approve)).json()["status"] == "ok"
    assert home.sent() == [("Front Door", "unlock")]


async def test_an_owner_edits_a_device_and_the_new_names_work_at_once(home):
    path = f"devices/{home.ids['Fan']}"
    assert (await (await home.api(home.member))("PATCH", path, {"room": "Loft"})).status_code == 403
    device = (await (await home.api())("PATCH", path, {"room": " Loft ", "aliases": ["Breeze", "", "Breeze"]})).json()
    assert (device["room"], device["aliases"]) == ("Loft", ["Breeze"])
    assert {"control_fan", "get_status"} <= set(device["functions"])
    await home.say("turn on the breeze")
    assert home.sent() == [("Fan", "turnOn")]


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "cause"),
    [
        ("POST", "chat", {"text": "a" * 4001}, 400, "4000 characters"),
        ("POST", "chat", {"text": "hi", "provder": "groq"}, 422, "provder"),
        ("POST", "chat", {"text": "hi", "conversation": str(uuid.UUID(int=1))}, 404, "Not found"),
        ("POST", "chat", {"text": "hi", "tool_choice": "required"}, 400, "language model"),
        ("POST", "functions/open_safe", {}, 404, "Not found"),
        ("POST", "functions/get_status", ["Fan"], 422, "dictionary"),
        ("PATCH", "devices/nothing", {"room": "Loft"}, 404, "Not found"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_bad_input_names_its_cause(home, method, path, body, status, cause):
    response = await (await home.api())(method, path, body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


async def test_the_api_documents_itself_with_no_outside_request(home):
    assert "/api/chat" in (await AsyncClient().get("/api/openapi.json")).json()["paths"]
    assert "https://" not in (await AsyncClient().get("/api/docs")).text
