"""One error for everything that can go wrong with SwitchBot, and what each of its answers means."""

from typing import Literal

from devctl.notes import Note, note
from devctl.text import clip

Fault = Literal["credentials", "quota", "throttled", "offline", "unreachable", "refused"]

ACCEPTED = 100
KNOWN_CODES: dict[int, tuple[Fault, Note]] = {
    151: ("refused", note("SwitchBot says this is another kind of device. Try syncing.")),
    152: ("refused", note("SwitchBot no longer knows this device. Try syncing.")),
    160: ("refused", note("The device does not have that command.")),
    161: ("offline", note("The device is offline.")),
    171: ("offline", note("The device or its hub is offline.")),
    174: ("refused", note("SwitchBot's cloud cannot reach the device. It needs a hub nearby.")),
}


class SwitchBotError(Exception):
    def __init__(self, reason: Note, fault: Fault, may_have_run: bool = False, passing: bool = False) -> None:
        super().__init__(str(reason))
        self.reason = reason
        self.fault = fault
        self.may_have_run = may_have_run
        self.passing = passing  # another try could help


def unreadable() -> SwitchBotError:
    return SwitchBotError(note("SwitchBot's answer made no sense."), "unreachable", may_have_run=True)


def throttled() -> SwitchBotError:
    return SwitchBotError(note("SwitchBot is getting too many requests. Try again shortly."), "throttled", passing=True)


def from_http(status: int) -> SwitchBotError:
    if status == 401:
        reason = note("SwitchBot rejected the token and secret. It may also do so once the daily allowance is spent.")
        return SwitchBotError(reason, "credentials")
    if status == 429:
        return throttled()
    if status >= 500:
        reason = note("SwitchBot is having trouble (HTTP %(code)s).", code=status)
        return SwitchBotError(reason, "unreachable", may_have_run=True, passing=True)
    return SwitchBotError(note("SwitchBot refused the request (HTTP %(code)s).", code=status), "refused")


def from_code(code: int, message: str) -> SwitchBotError:
    """A failure inside an HTTP 200. Code 190 covers many, which only the message tells apart."""
    words = "".join(message.lower().split())
    if code in KNOWN_CODES:
        fault, reason = KNOWN_CODES[code]
        return SwitchBotError(reason, fault)
    if "dailylimit" in words:
        return SwitchBotError(note("Today's SwitchBot allowance is used up."), "quota")
    if "manyrequest" in words:
        return throttled()
    if code == 300:
        return SwitchBotError(note("The hub is busy."), "throttled", passing=True)
    if any(sign in words for sign in ("internal", "timeout", "timedout")):
        reason = note("SwitchBot had a fault of its own: %(message)s", message=clip(message))
        return SwitchBotError(reason, "unreachable", may_have_run=True, passing=True)
    return SwitchBotError(
        note("SwitchBot refused (code %(code)s): %(message)s", code=code, message=clip(message)), "refused"
    )
