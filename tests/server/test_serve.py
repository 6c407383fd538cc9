"""`serve` in each of the ways that it can be reached. Everything listens on loopback."""

import hashlib
import logging
import sqlite3
from contextlib import closing

import pytest
import requests
from django.test import RequestFactory

from smarthome.server.authority import Authority
from smarthome.server.logs import WithoutSecrets
from tests.product import free_port
from tests.server.support import Server, in_ci

LAN = ("--lan", "--host", "127.0.0.1")
LOGIN = "/accounts/login/"
FORWARDED = {"Host": "home.example.com", "X-Forwarded-Proto": "https"}


class OverTls(Server):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.url = self.url.replace("http", "https")
        self.trusted = self.data / "tls/authority.pem"

    def request(self, *arguments, **options):
        if not self.trusted.exists():
            raise requests.ConnectionError
        return super().request(*arguments, verify=str(self.trusted), **options)


def refusal(server, *options):
    done = server.manage("serve", "--port", str(free_port()), *options, check=False, timeout=60)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.fixture(scope="module")
def plain(new_server):
    with new_server() as server:
        yield server


def test_on_loopback_nothing_asks_for_https_and_forwarded_headers_count_for_nothing(plain):
    page = plain.request("GET", LOGIN, headers={"X-Forwarded-Proto": "https"})
    assert page.status_code == 200
    assert "Secure" not in page.headers["Set-Cookie"]
    assert "Strict-Transport-Security" not in page.headers
    assert plain.request("GET", "/phone/authority.crt").status_code == 404


def test_a_name_that_is_not_the_servers_is_refused_and_the_log_says_what_to_set(plain):
    assert plain.request("GET", LOGIN, headers={"Host": "rebound.example"}).status_code == 400
    assert "'rebound.example'. If that is this server, add it to SMARTHOME_HOSTS" in plain.log.read_text()


def test_a_second_server_on_the_same_data_is_refused(plain):
    assert "Another server is using" in refusal(plain)


def test_a_request_that_fails_is_logged_without_the_secret_in_its_path(plain):
    with closing(sqlite3.connect(plain.data / "smarthome.sqlite3", isolation_level=None)) as database:
        database.execute("ALTER TABLE accounts_invitation RENAME TO away")
        assert plain.request("GET", "/join/sh_marker/").status_code >= 500
        database.execute("ALTER TABLE away RENAME TO accounts_invitation")
    assert "/join/<" in plain.log.read_text()
    assert "sh_marker" not in plain.log.read_text()


@pytest.mark.parametrize("path", ["/webhooks/switchbot/marker", "/join/marker", "/join/marker/typo"])
def test_nor_is_a_webhooks_secret_logged_or_one_in_a_mistyped_path(path):
    record = logging.makeLogRecord({"msg": f"Internal Server Error: {path}", "request": RequestFactory().get(path)})
    assert "marker" not in WithoutSecrets().format(record)


def test_lan_serves_https_that_a_phone_can_come_to_trust(new_server):
    with new_server({}, *LAN, kind=OverTls) as server:
        download = server.request("GET", "/phone/authority.crt")
        browser = server.browser(verify=str(server.trusted))
        page = browser.get(f"{server.url}/phone/", timeout=60)
    fingerprint = hashlib.sha256(download.content).digest().hex(" ").upper()
    assert fingerprint in page.text
    assert fingerprint in server.log.read_text()
    assert f"{server.url}/" in page.text
    assert all(cookie.secure for cookie in browser.cookies)
    assert "Strict-Transport-Security" not in page.headers


@in_ci
def test_lan_can_use_the_owners_certificate(new_server, tmp_path):
    (theirs := Authority(tmp_path, ["127.0.0.1"])).establish()
    cert, _, key = theirs.server_file().read_text().partition("-----BEGIN PRIVATE")
    (tmp_path / "cert.pem").write_text(cert)
    (tmp_path / "key.pem").write_text(f"-----BEGIN PRIVATE{key}")
    server = new_server({}, *LAN, "--cert", tmp_path / "cert.pem", "--key", tmp_path / "key.pem", kind=OverTls)
    server.trusted = theirs.path
    with server:
        assert server.request("GET", "/phone/authority.crt").status_code == 404
    assert "matching pair" in refusal(server, *LAN, "--cert", tmp_path / "cert.pem", "--key", theirs.path)


def test_behind_a_proxy_https_is_insisted_on(new_server):
    with new_server({"SMARTHOME_PUBLIC_URL": "https://home.example.com"}) as server:
        page = server.request("GET", LOGIN, headers=FORWARDED, allow_redirects=False)
        direct = server.request("GET", LOGIN, allow_redirects=False)
    assert page.status_code == 200
    assert "Secure" in page.headers["Set-Cookie"]
    assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
    assert direct.headers["Location"] == f"https://home.example.com{LOGIN}"


@in_ci
def test_only_the_named_proxy_is_believed(new_server):
    with new_server({"SMARTHOME_PUBLIC_URL": "https://home.example.com", "SMARTHOME_PROXIES": "10.0.0.0/8"}) as server:
        assert server.request("GET", LOGIN, headers=FORWARDED, allow_redirects=False).status_code == 301


@in_ci
@pytest.mark.parametrize(
    "variables",
    [{"SMARTHOME_LAN": "true", "SMARTHOME_LISTEN": "127.0.0.1"}, {"SMARTHOME_PUBLIC_URL": "https://home.example.com"}],
)
def test_djangos_deployment_checks_find_nothing_under_https(new_server, variables):
    assert "no issues" in new_server(variables).manage("check", "--deploy", "--fail-level", "WARNING").stdout


@in_ci
@pytest.mark.parametrize(
    ("variables", "options", "cause"),
    [
        ({}, ["--workers", "2"], "need both DATABASE_URL"),
        ({}, ["--cert", "cert.pem"], "--lan --cert"),
        ({"SMARTHOME_TURNS_PER_MINUTE": "many"}, [], "SMARTHOME_TURNS_PER_MINUTE"),
        ({"DATABASE_URL": "postgres://me:marker@127.0.0.1:{port}/home"}, [], "DATABASE_URL: connection failed"),
        ({"REDIS_URL": "redis://:marker@127.0.0.1:{port}"}, [], "REDIS_URL"),
    ],
)
def test_start_up_stops_with_the_cause(new_server, variables, options, cause):
    said = refusal(new_server({name: value.format(port=free_port()) for name, value in variables.items()}), *options)
    assert cause in said
    assert "marker" not in said
