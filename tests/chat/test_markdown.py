from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smarthome.chat.markdown import TAGS, as_html, as_plain_text

PIECES = [
    "<script>", "<img src=x onerror=alert(1)>", '<div class="receipt">', "![a](", "[a](", "](", ")", "<", ">", '"',
    "javascript:alert(1)", "https://example.com/", "```", "```x", "\n", "\n\n", "# ", "|a|\n|:-|\n", "2. ", "*", "&lt;",
]  # fmt: skip


@pytest.mark.parametrize(
    ("prose", "html"),
    [
        ("It is **on**", "It is <strong>on</strong>"),
        ("# Tonight", "<strong>Tonight</strong>"),
        ("<b>Lamp</b>", "&lt;b&gt;Lamp&lt;/b&gt;"),
        ("[your bank](https://evil.example/?q=1)", "your bank (https://evil.example/?q=1)"),
        ("![cat](https://evil.example/cat.png)", "!cat (https://evil.example/cat.png)"),
        ("<https://example.com>", "https://example.com"),
    ],
)
def test_prose_shows_words_and_never_hides_an_address(prose, html):
    assert as_html(prose) == f"<p>{html}</p>\n"


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join))
def test_no_prose_can_load_run_link_or_dress_up_as_a_receipt(prose):
    class Checker(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag in TAGS
            assert dict(attributes).keys() <= {"start"}

    Checker().feed(as_html(prose))


def test_a_voice_gets_no_markup():
    assert as_plain_text("**Warm** & `dry`") == "Warm & dry"
