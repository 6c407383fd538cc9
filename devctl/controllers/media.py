"""Televisions, speakers, players and projectors, all by infrared."""

from devctl.controllers.base import Command, Plan, command, offered_by, pick, step
from devctl.controllers.power import Powered, learned, presses
from devctl.devices import Device, Json, State
from devctl.notes import Note, note
from devctl.switchbot.catalog import model_of

COMMANDS = {"channel": ("SetChannel",), "channel_step": ("channelAdd",), "volume_step": ("volumeAdd",)}
ACTIONS = {
    "mute": ("setMute",), "play": ("Play",), "pause": ("Pause",), "stop": ("Stop",), "next": ("Next", "channelAdd"),
    "previous": ("Previous", "channelSub"), "fast_forward": ("FastForward",), "rewind": ("Rewind",),
}  # fmt: skip
OPPOSITES = {"mute": "mute", "play": "pause", "pause": "play", "next": "previous", "previous": "next"}


class MediaController(Powered):
    families = ("tv", "speaker", "player", "projector")
    arguments = ("power", "channel", "station", "channel_step", "volume_step", "action")
    exclusive = (("channel", "station", "channel_step"),)
    restores = {"channel": "channel"}

    def adjustable(self, device: Device) -> set[str]:
        settings = offered_by(device, COMMANDS)
        if "channel" in settings and device.options.stations:
            settings.add("station")
        return settings | ({"action"} if self.words(device, "action") else set())

    def words(self, device: Device, setting: str) -> tuple[str, ...]:
        if setting == "action":
            return tuple(action for action in ACTIONS if _buttons_for(device, action))
        return tuple(device.options.stations) if setting == "station" else ()

    def objection(self, device: Device, arguments: Json) -> Note | None:
        if arguments.get("action") == "mute" and self.settings(device) and not _buttons_for(device, "mute"):
            return note("%(name)s can be muted once an owner adds a learned button named “mute”.", name=device.name)
        return super().objection(device, arguments)

    def adjust(self, device: Device, state: State, wanted: Json) -> list[Plan]:
        plans = []
        if "channel" in wanted:
            plans.append(step(device, "SetChannel", str(wanted["channel"]), channel=wanted["channel"]))
        if "station" in wanted and (station := pick(wanted["station"], self.words(device, "station"))):
            channel = device.options.stations[station]
            plans.append(
                Plan((command(device, "SetChannel", str(channel)),), {"station": station}, {"channel": channel})
            )
        if count := wanted.get("channel_step"):
            plans.append(Plan(presses(device, count, "channelAdd", "channelSub"), {"channel_step": count}, {}))
        if count := wanted.get("volume_step"):
            plans.append(Plan(presses(device, count, "volumeAdd", "volumeSub"), {"volume_step": count}, {}))
        if action := wanted.get("action"):
            plans.append(Plan(_buttons_for(device, action), {"action": action}, {}))
        return plans

    def undo(self, device: Device, before: State, plan: Plan) -> Json | None:
        if "power" in plan.settings and (before.get("power") != "on" or len(plan.settings) == 1):
            return super().undo(device, before, plan)
        back: Json = {name: -count for name, count in plan.settings.items() if name.endswith("_step")}
        if "channel" in plan.outcome:
            back["channel"] = before.get("channel")
        if "action" in plan.settings:
            back["action"] = OPPOSITES.get(plan.settings["action"])
        return None if None in back.values() or self.objection(device, back) else back


def _buttons_for(device: Device, action: str) -> tuple[Command, ...]:
    """A learned button named after the action comes first: it is how a TV gets a mute, which SwitchBot lacks."""
    if taught := pick(action, list(device.options.buttons)):
        return learned(device.options.buttons[taught])
    return tuple(command(device, name) for name in ACTIONS[action] if name in model_of(device).commands)
