from datetime import timedelta

from django.utils import timezone

from smarthome.homes.models import KnownDevice
from tests.household import db, settled


async def test_undo_puts_back_everything_that_the_last_turn_changed(home):
    await home.call("get_status", devices=["all"])
    await home.say("set the desk lamp to 10% and close the curtains")
    home.sent()
    undone = await home.say("undo")
    assert [call.status for call in undone.calls] == ["ok"]
    await settled()
    assert home.simulator.status[home.ids["Desk Lamp"]]["brightness"] == 80
    assert home.simulator.status[home.ids["Curtains"]]["slidePosition"] == 0


async def test_undo_does_not_trust_an_old_reading(home):
    await home.call("get_status", devices=["Desk Lamp"])
    await db(KnownDevice.objects.update, read_at=timezone.now() - timedelta(minutes=5))
    await home.say("turn off the desk lamp")
    home.sent()
    assert "cannot undo that for Desk Lamp" in (await home.say("undo")).reply()
    assert home.sent() == []


async def test_undo_reaches_only_the_speakers_own_turn(home):
    await home.call("get_status", devices=["Desk Lamp"])
    await home.say("turn off the desk lamp", home.member)
    home.sent()
    assert (await home.say("undo")).reply() == "There is nothing to undo."
    assert home.sent() == []


async def test_undoing_a_lock_waits_for_approval_like_any_unlock(home):
    home.simulator.status[home.ids["Front Door"]]["lockState"] = "unlocked"
    await home.call("get_status", devices=["Front Door"])
    await home.say("lock the front door")
    home.sent()
    assert (await home.say("undo")).calls[0].status == "needs_approval"
    assert home.sent() == []
