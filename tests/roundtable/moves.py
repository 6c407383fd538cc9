"""What a scripted model says at a roundtable."""

from tests.standins.model import Say, call

LIGHT = call("control_light", devices=["Desk Lamp"], brightness=20)
UNLOCK = call("control_lock", devices=["Front Door"], action="unlock")


def says(text="Dim it.", to="Energy"):
    return [call("designate_next_speaker", next_speaker=to, dialogue=text)]


def closing(*calls):
    return Say("We agreed.", list(calls))
