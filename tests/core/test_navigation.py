import re

import pytest
from django.template.loader import render_to_string

OWNERS_PAGES = {"/settings/services/", "/settings/people/"}


@pytest.mark.parametrize("role", ["owner", "member", "guest"])
async def test_navigation_offers_only_pages_that_open(home, role):
    client = await home.browser(getattr(home, role))
    menus = "".join(re.findall("<nav.*?</nav>", (await client.get("/settings/")).text, re.DOTALL))
    addresses = set(re.findall('href="(.*?)"', menus))
    assert addresses >= {"/", "/home/", "/activity/"}
    assert addresses & OWNERS_PAGES == (OWNERS_PAGES if role == "owner" else set())
    assert [each for each in addresses if (await client.get(each)).status_code != 200] == []


@pytest.mark.parametrize("page", ["400", "403", "403_csrf", "404", "500"])
def test_an_error_page_needs_neither_a_request_nor_the_database(page):
    assert "Back to the chat" in render_to_string(f"{page}.html")
