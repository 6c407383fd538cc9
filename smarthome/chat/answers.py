"""Answers to the questions that phrases understands, made from what was read."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from smarthome.actions.receipts import reading_of, remark_of
from smarthome.actions.steps import Step
from smarthome.actions.wording import listed
from smarthome.core.notes import sentences
from smarthome.phrases import Question

MOST_READINGS = 12


def answer(question: Question, steps: Sequence[Step]) -> str:
    read = [step for step in steps if step.status == "read"]
    unread = [step for step in steps if step.status != "read"]
    told = readings(question, read) if question.form == "value" else verdict(question, read, is_whole=not unread)
    failures = [_("I could not read %(names)s.") % {"names": names(unread)}, remark_of(unread[0])] if unread else []
    return sentences([told, *failures])


def verdict(question: Question, steps: Sequence[Step], *, is_whole: bool) -> str:
    """Yes or no only where the devices that cannot tell would not change the answer."""
    matching, others, unsure = (
        [each for each in steps if question.holds(each.state) is fits] for fits in (True, False, None)
    )
    is_certain = is_whole and not unsure
    match question.form:
        case "how_many" if matching or others:
            head, shown = _("%(count)s of %(total)s.") % {"count": len(matching), "total": len(steps)}, matching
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


def readings(question: Question, steps: Sequence[Step]) -> str:
    alike: dict[str, list[Step]] = {}
    for step in steps:
        alike.setdefault(reading_of(step, question.about if question.about in step.state else ""), []).append(step)
    return sentences(_("%(names)s: %(what)s.") % {"names": names(each), "what": what} for what, each in alike.items())


def names(steps: Sequence[Step]) -> str:
    return listed([step.name for step in steps], MOST_READINGS)
