from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smarthome.roundtable.personas import next_speaker, personas_of
from tests.household import db

NAMES = ["Comfort", "Energy", "Safety"]


@pytest.mark.parametrize(
    ("spoken", "named", "heard"),
    [
        ([], "", "Comfort"),
        (["Comfort"], "Safety", "Safety"),
        (["Comfort"], " ＳＡＦＥＴＹ", "Safety"),
        (["Comfort"], "Comfort", "Energy"),
        (["Comfort", "Energy"], "Gandalf", "Safety"),
        (["Comfort", "Energy"], "Comfort", "Comfort"),
        (["Comfort", "Energy", "Comfort", "Energy"], "Comfort", "Safety"),
    ],
)
def test_who_speaks_next(spoken, named, heard):
    assert next_speaker(NAMES, spoken, named) == heard


@settings(derandomize=True, deadline=None)
@given(st.integers(2, 8), st.lists(st.sampled_from("ABCDEFGHx"), min_size=30, max_size=30))
def test_whoever_is_named_nobody_follows_themselves_and_all_speak_in_any_two_rounds(seats, named):
    names, spoken = list("ABCDEFGH"[:seats]), []
    for each in named:
        spoken.append(next_speaker(names, spoken, each))
    assert all(one != other for one, other in pairwise(spoken))
    assert all(set(spoken[start : start + 2 * seats]) == set(names) for start in range(31 - 2 * seats))


async def save(home, *rows, by=None):
    data = {"form-TOTAL_FORMS": len(rows), "form-INITIAL_FORMS": min(3, len(rows))}
    for number, row in enumerate(rows):
        data |= {f"form-{number}-{field}": value for field, value in ({"outlook": "Has views."} | row).items()}
    return await (await home.browser(by)).post("/roundtable/personas/", data)


async def names_in(home):
    return [each.name for each in await db(personas_of, home.household)]


async def test_personas_belong_to_one_household_and_can_be_reset(home, neighbours):
    await save(home, {"name": "Cat"}, {"name": " Old  Dog "}, by=home.member)
    assert (await names_in(home), await names_in(neighbours)) == (["Cat", "Old Dog"], NAMES)
    await (await home.browser()).post("/roundtable/personas/", {"reset": ""})
    assert await names_in(home) == NAMES


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"name": "Cat"}, {"name": "ＣＡＴ"}], "the same name"),
        ([{"name": "Cat"}, {"name": "Dog", "DELETE": "on"}], "from 2 to 8"),
        ([{"name": f"Cat {number}"} for number in range(9)], "from 2 to 8"),
        ([{"name": "Cat"}, {"name": "Dog", "provider": "groq"}], "valid choice"),
    ],
)
async def test_a_table_that_could_not_work_is_refused_and_what_was_typed_is_kept(home, rows, message):
    page = (await save(home, *rows)).text
    assert message in page and 'value="Cat' in page and await names_in(home) == NAMES


async def test_a_guest_cannot_edit_them(home):
    assert (await save(home, {"name": "Cat"}, {"name": "Dog"}, by=home.guest)).status_code == 403
