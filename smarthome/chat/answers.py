"""Answers to the questions that phrases understands, made from what was read."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from smarthome.actions.receipts import reading_of, remark_of
from smarthome.actions.steps import Step
from smarthome.actions.wording import listed
from smarthome.core.notes import sentences
from smarthome.phrases import Question

MOST_READINGS = 12
# What is told along with a reading: a brightness means little without knowing that the light is off.
TOLD_WITH = {"humidity": "temperature", "brightness": "power", "color": "power", "speed": "power"}


def answer(question: Question, steps: Sequence[Step]) -> str:
    read = [step for step in steps if step.status == "read"]
    unread = [step for step in steps if step.status != "read"]
    told = readings(question, read) if question.form == "value" else verdict(question, read, is_whole=not unread)
    failures = [_("I could not read %(names)s.") % {"names": names(unread)}, remark_of(unread[0])] if unread else []
    return sentences([told, *failures])


def verdict(question: Question, steps: Sequence[Step], *, is_whole: bool) -> str:
    """Yes or no only where the devices that cannot tell would not change the answer."""
    matching, others, unsure = (
        [each for each in steps if holds(question, each) is fits] for fits in (True, False, None)
    )
    is_certain = is_whole and not unsure
    match question.form:
        case "how_many" if matching or others:
            total = len(matching) + len(others)
            head, shown = _("%(count)s of %(total)s.") % {"count": len(matching), "total": total}, matching
        case "which":
            head, shown = _("Not any of them.") if not matching and is_certain else "", matching
        case "any" if matching:
            head, shown = _("Yes."), matching
        case "any":
            head, shown = _("No.") if is_certain else "", others
        case "yes_no" if matching and others:
            head, shown = "", [*matching, *others]
        case _ if others:
            head, shown = _("No."), others
        case _:
            head, shown = _("Yes.") if is_certain else "", matching
    return sentences([head, readings(question, [*shown, *unsure])])


def holds(question: Question, step: Step) -> bool | None:
    return question.holds(step.state) if is_fresh(step) else None


def is_fresh(step: Step) -> bool:
    """An old reading, the last word of a device that is offline, and what was last sent by infrared prove nothing."""
    return not step.infrared and step.age is None and step.state.get("online") is not False


def readings(question: Question, steps: Sequence[Step]) -> str:
    """One sentence for each set of devices that are alike."""
    alike: dict[tuple[str, str], list[Step]] = {}
    for step in steps:
        word = plain_state(question.about, step)
        alike.setdefault((word, "" if word else facts(question.about, step)), []).append(step)
    return sentences(
        statement(word, len(each)) % {"names": names(each), "what": what} for (word, what), each in alike.items()
    )


def plain_state(about: str, step: Step) -> str:
    """The one word that answers the question, if there is one."""
    value = step.state.get(about) if is_fresh(step) else None
    if about == "position":
        return {0: "closed", 100: "open"}.get(step.state[about], "") if value is not None else ""
    return str(value) if value in ("on", "off", "locked", "unlocked", "open", "closed") and about != "mode" else ""


def facts(about: str, step: Step) -> str:
    """What was asked, or everything if the device does not report that."""
    if about not in step.state:
        return reading_of(step)
    told = {key: value for key, value in step.state.items() if key in (about, TOLD_WITH.get(about), "online")}
    return reading_of(replace(step, state=told))


def statement(word: str, count: int) -> str:
    match word:
        case "on":
            return ngettext("%(names)s is on.", "%(names)s are on.", count)
        case "off":
            return ngettext("%(names)s is off.", "%(names)s are off.", count)
        case "locked":
            return ngettext("%(names)s is locked.", "%(names)s are locked.", count)
        case "unlocked":
            return ngettext("%(names)s is unlocked.", "%(names)s are unlocked.", count)
        case "open":
            return ngettext("%(names)s is open.", "%(names)s are open.", count)
        case "closed":
            return ngettext("%(names)s is closed.", "%(names)s are closed.", count)
    return _("%(names)s: %(what)s.")


def names(steps: Sequence[Step]) -> str:
    return listed([step.name for step in steps], MOST_READINGS)
