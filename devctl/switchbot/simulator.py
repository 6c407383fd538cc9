"""A stand-in for SwitchBot's cloud. It is a `requests` transport, so the real client signs, sends and parses."""

import copy
import io
import json
import threading
import time
from collections.abc import Mapping
from typing import Any, Literal
from urllib.parse import unquote, urlsplit

import requests
from requests.adapters import BaseAdapter

from devctl.devices import Json
from devctl.switchbot.catalog import Model, find_model
from devctl.switchbot.signing import signature
from devctl.switchbot.simulated_devices import changes

# "ignores" accepts a command and does nothing, as a flat battery does. "timeout" obeys, but the answer is lost.
Trouble = Literal["offline", "ignores", "quota", "throttled", "busy", "timeout"]
Answer = tuple[int, Json]

EVERY_REQUEST = "*"
COMMANDS_KEPT = 1000
FAILURES = {
    "offline": (161, "device offline"),
    "quota": (190, "Requests reached the daily limit"),
    "throttled": (190, "Too Many Requests"),
    "busy": (300, "Hub is busy"),
}


def _success(body: object) -> Answer:
    return 200, {"statusCode": 100, "body": body, "message": "success"}


def _failure(code: int, message: str) -> Answer:
    return 200, {"statusCode": code, "body": {}, "message": message}


class Simulator(BaseAdapter):
    TOKEN, SECRET = "simulator-token", "simulator-secret"

    def __init__(self, home: Json) -> None:
        super().__init__()
        self.home = copy.deepcopy(home)
        self.status: dict[str, Json] = {key: dict(each) for key, each in self.home.get("status", {}).items()}
        self.commands: list[tuple[str, str, Any]] = []  # the latest that were accepted: (id, command, parameter)
        self.faults: dict[str, Trouble] = {}  # by device id, or EVERY_REQUEST
        self.webhooks: list[str] = []
        self.delay = 0.0
        self._lock = threading.Lock()

    def send(self, request: requests.PreparedRequest, *args: Any, **kwargs: Any) -> requests.Response:
        status, reply = self.answer(request.method or "", request.path_url, request.headers, request.body)
        if status == 504:
            raise requests.ReadTimeout
        response = requests.Response()
        response.status_code, response.request, response.raw = status, request, io.BytesIO(json.dumps(reply).encode())
        return response

    def close(self) -> None:
        """There is no connection to close."""

    def answer(self, method: str, path: str, headers: Mapping[str, Any], body: Any) -> Answer:
        """The HTTP status and JSON for one request, whatever carried it here. `body` is its bytes, if any."""
        if self.delay:
            time.sleep(self.delay)
        sign = signature(self.TOKEN, self.SECRET, headers.get("t", ""), headers.get("nonce", ""))
        if headers.get("Authorization") != self.TOKEN or headers.get("sign") not in (sign, sign.upper()):
            return 401, {"message": "Unauthorized"}
        try:
            payload = json.loads(body or "{}")
        except ValueError:
            return 400, {"message": "Bad Request"}
        parts = [unquote(each) for each in urlsplit(path).path.strip("/").split("/")]
        trouble = self.faults.get(parts[2] if len(parts) > 2 else "") or self.faults.get(EVERY_REQUEST)
        if trouble in FAILURES:
            return _failure(*FAILURES[trouble])
        with self._lock:
            answer = self._route(method, parts, payload, obey=trouble != "ignores")
        return (504, {"message": "Endpoint request timed out"}) if trouble == "timeout" else answer

    def _route(self, method: str, parts: list[str], payload: Any, obey: bool) -> Answer:
        match method, parts, payload:
            case "GET", ["v1.1", "devices"], _:
                return _success({key: self.home.get(key, []) for key in ("deviceList", "infraredRemoteList")})
            case "GET", ["v1.1", "devices", identifier, "status"], _:
                model = self._find(identifier)[1]
                if model is None or model.infrared:
                    return _failure(190, "wrong deviceId")
                return _success({"deviceId": identifier, "deviceType": model.type, **self.status.get(identifier, {})})
            case "POST", ["v1.1", "devices", identifier, "commands"], {"command": str()}:
                return self._command(identifier, payload, obey)
            case "GET", ["v1.1", "scenes"], _:
                return _success([{key: each[key] for key in ("sceneId", "sceneName")} for each in self._scenes()])
            case "POST", ["v1.1", "scenes", identifier, "execute"], _:
                return self._run_scene(identifier, obey)
            case "POST", ["v1.1", "webhook", _], dict():
                return self._webhook(payload)
        return 403, {"message": f"Invalid key=value pair (missing equal-sign) in Authorization header: '{self.TOKEN}'."}

    def _find(self, identifier: str) -> tuple[Json, Model | None]:
        for key, field, infrared in (("deviceList", "deviceType", False), ("infraredRemoteList", "remoteType", True)):
            for entry in self.home.get(key, ()):
                if entry["deviceId"] == identifier:
                    return entry, find_model(entry.get(field, ""), infrared)
        return {}, None

    def _command(self, identifier: str, order: Json, obey: bool) -> Answer:
        entry, model = self._find(identifier)
        name, parameter = order["command"], order.get("parameter", "default")
        if model is None:
            return _failure(152, "device not found")
        if entry.get("enableCloudService") is False or (model.family == "curtain" and entry.get("master") is False):
            return _failure(174, "Device's cloud service not enabled")
        custom = order.get("commandType") == "customize"
        if not (model.infrared if custom else name in model.commands):
            return _failure(160, "No this command")
        try:
            changed = {} if custom else changes(model, name, parameter)
        except ValueError:
            return _failure(190, "invalid parameter")
        if obey and not model.infrared:
            self._apply(identifier, changed)
        return self._accept(identifier, name, parameter)

    def _apply(self, identifier: str, changed: Json) -> None:
        status = self.status.setdefault(identifier, {})
        if "switchStatus" in status and "power" in changed:  # a plug on which `power` means watts
            changed = {"switchStatus": int(changed["power"] == "on")}
        status.update(changed)

    def _accept(self, identifier: str, name: str, parameter: Any) -> Answer:
        self.commands.append((identifier, name, parameter))
        del self.commands[:-COMMANDS_KEPT]
        return _success({})

    def _scenes(self) -> list[Json]:
        return list(self.home.get("scenes", ()))

    def _run_scene(self, identifier: str, obey: bool) -> Answer:
        """A scene may carry `sets`, the status fields that it changes by device id."""
        scene = next((each for each in self._scenes() if each["sceneId"] == identifier), None)
        if scene is None:
            return _failure(190, "scene not found")
        if obey:
            for device, changed in scene.get("sets", {}).items():
                self._apply(device, changed)
        return self._accept(identifier, "execute", "default")

    def _webhook(self, payload: Json) -> Answer:
        match payload:
            case {"action": "queryUrl"}:
                return _success({"urls": list(self.webhooks)})
            case {"action": "setupWebhook"} if self.webhooks:
                return _failure(190, "webhook is exist")
            case {"action": "setupWebhook", "url": str(url)}:
                self.webhooks.append(url)
            case {"action": "deleteWebhook", "url": url} if url in self.webhooks:
                self.webhooks.remove(url)
            case _:
                return _failure(190, "invalid parameter")
        return _success({})
