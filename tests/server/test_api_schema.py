"""Requests generated from the OpenAPI document get no server error, and answers that the document describes."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from schemathesis.specs.openapi import checks

from smarthome.api.rest import api
from tests.server.support import in_ci

pytestmark = in_ci

OPERATIONS = [(method, path) for path, methods in api.get_openapi_schema()["paths"].items() for method in methods]
CHECKS = [
    schemathesis.checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def server(new_server):
    with new_server() as started:
        yield started


@pytest.fixture(scope="module")
def document(server):
    return schemathesis.openapi.from_dict(server.api("GET", "openapi.json").json())


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_the_api_keeps_to_its_document(server, document, method, path):
    operation = document[path][method]

    @settings(max_examples=15, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy())
    def check(case):
        case.call_and_validate(server.url, headers={"Authorization": f"Bearer {server.token}"}, checks=CHECKS)

    check()
