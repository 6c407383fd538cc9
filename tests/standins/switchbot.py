"""SwitchBot's cloud on loopback: the product's own simulator behind real HTTP."""

from devctl.switchbot.demo import demo_home
from devctl.switchbot.simulator import Simulator
from tests.standins.server import StandIn, json_response


class SwitchBotServer(StandIn):
    def __init__(self, home=None):
        self.simulator = Simulator(home or demo_home())
        super().__init__()

    def environment(self):
        return {
            "SWITCHBOT_TOKEN": Simulator.TOKEN,
            "SWITCHBOT_SECRET_KEY": Simulator.SECRET,
            "SWITCHBOT_ENDPOINT": self.url,
        }

    def answer(self, request):
        status, body = self.simulator.answer(request.method, request.path, request.headers, request.body)
        return json_response(body, status)


def home_of_lights(count):
    """`count` bulbs, named Spot 0 and so on, five to a room."""
    ids = [f"AB{number:010d}" for number in range(count)]
    return {
        "deviceList": [
            {"deviceId": key, "deviceName": f"Spot {n}", "deviceType": "Color Bulb", "roomName": f"Room {n // 5}"}
            for n, key in enumerate(ids)
        ],
        "infraredRemoteList": [],
        "status": {key: {"power": "on", "brightness": 50, "colorTemperature": 4000} for key in ids},
    }
