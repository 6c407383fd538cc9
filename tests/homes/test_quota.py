from smarthome.actions.receipts import receipt
from smarthome.homes import quota
from smarthome.homes.quota import Purpose
from tests.household import db


async def test_every_request_is_counted_once_whether_or_not_it_has_been_saved(home, switchbot):
    await home.call("control_media", devices=["TV"], power="off")
    assert (await db(quota.usage_of, home.household.pk)).used == len(switchbot.requests)
    await quota.save_counts()
    assert (await db(quota.usage_of, home.household.pk)).used == len(switchbot.requests)
    assert not quota.unsaved


async def test_reads_stop_before_commands_do(home, switchbot, settings):
    settings.SWITCHBOT_DAILY_LIMIT = len(switchbot.requests)
    assert "kept for commands" in receipt([await home.call("get_status", devices=["Thermometer"])])
    assert (await home.call("control_media", devices=["TV"], power="off")).status == "ok"


async def test_once_switchbot_says_it_is_spent_background_reads_rest(home, switchbot):
    switchbot.simulator.faults["*"] = "quota"
    await home.call("control_media", devices=["TV"], power="off")
    usage = await db(quota.usage_of, home.household.pk)
    assert [purpose for purpose in Purpose if usage.allows(purpose)] == [Purpose.QUESTION]
