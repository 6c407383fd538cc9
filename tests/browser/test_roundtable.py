from playwright.async_api import expect

from tests.household import until
from tests.roundtable.moves import LIGHT, UNLOCK, closing, says
from tests.standins.model import HANG


async def begin(page, turns):
    await page.get_by_label("Topic").fill("A calmer evening")
    await page.get_by_label("Turns").fill(str(turns))
    await page.get_by_label("Pace").select_option("0")
    await page.get_by_role("button", name="Start the discussion").click()
    await page.wait_for_selector("[data-watching]")


async def test_a_roundtable_from_its_topic_to_an_approved_plan(visit, home, model):
    model.script(says("Soft <b>light</b>."), HANG, says("And less of it."), closing(LIGHT, UNLOCK))
    page = await visit("/roundtable/")
    await begin(page, turns=2)
    transcript = page.get_by_role("log")
    await expect(transcript).to_contain_text("Soft <b>light</b>.")
    await expect(page.get_by_text("Energy has the floor (turn 2 of 2)")).to_be_visible()
    await until(lambda: len(model.asked) == 2)

    other_tab = await visit(page.url)
    await other_tab.get_by_label("Your remark").fill("The baby sleeps at eight")
    await other_tab.keyboard.press("Enter")
    await expect(transcript).to_contain_text("The baby sleeps at eight")
    await expect(other_tab.get_by_label("Your remark")).to_have_value("")
    await other_tab.get_by_role("button", name="Stop").click()

    await page.get_by_role("button", name="Carry on").click()
    await expect(page.locator("#doors")).to_contain_text("Front Door: unlock")
    await expect(transcript.locator(".bubble")).to_have_count(3)
    assert home.sent() == []
    await expect(page.locator("#approvals")).to_be_hidden()
    await other_tab.goto("/activity/")
    await expect(other_tab.locator("[data-waiting]")).to_have_count(1)
    await other_tab.get_by_role("link", name="See the plan").click()
    await other_tab.wait_for_selector("body[data-live]")
    await page.get_by_role("button", name="Approve it all").click()
    await expect(other_tab.locator(".receipt .badge.confirmed")).to_have_count(2)
    await expect(page.get_by_role("button", name="Approve it all")).to_be_hidden()
    assert home.sent() == [("Desk Lamp", "setBrightness", "20"), ("Front Door", "unlock")]


async def test_a_new_persona_joins_the_table(visit, model):
    page = await visit("/roundtable/personas/")
    blank = page.get_by_role("group", name="Add a persona")
    await blank.get_by_label("Name").fill("Cat")
    await blank.get_by_label("Outlook").fill("Wants the warm spot.")
    await page.get_by_role("group", name="Comfort").get_by_label("Remove this persona").check()
    await page.get_by_role("button", name="Save").click()
    await expect(page.get_by_text("The personas are saved.")).to_be_visible()
    model.script(says("Who is cold?", to="Cat"), says("I am."))
    await page.goto("/roundtable/")
    await begin(page, turns=2)
    await expect(page.locator(".bubble strong")).to_have_text(["Energy", "Cat"])
