"""Schemathesis: generated requests get no server error, and only replies that the schema describes."""

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from tests.serving import serving

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
EXAMPLES = 4
FOR_STUDENTS = (
    "/api/slots/free",
    "/api/slots/{slot_id}/booking",
    "/api/chat",
    "/api/grades",
    "/api/progress",
)
LECTURE = "Chapters/Chapter 4/Lecture 08 - Sampling.pdf"


@pytest.fixture(scope="module")
def served(new_home):
    with serving(new_home(rate_limit=10**6)) as server:
        yield server


def test_every_operation(served, subtests):
    schema = schemathesis.openapi.from_url(f"{served.url}/openapi.json").exclude(path="/api/sign-out")
    tokens = {True: served.token("s1"), False: served.token("okafor", "staff")}
    for operation in (result.ok() for result in schema.get_all_operations()):
        with subtests.test(operation.label):
            probe(operation, {"Authorization": f"Bearer {tokens[operation.path in FOR_STUDENTS]}"})


def probe(operation, headers):
    @settings(max_examples=EXAMPLES, suppress_health_check=list(HealthCheck), phases=[Phase.generate])
    @given(operation.as_strategy())
    def check(case):
        # A made-up course or file would be turned away at the door, and test nothing behind it.
        (case.query or {}).pop("course", None)
        if operation.method == "get" and "path" in (case.query or {}):
            case.query |= {"path": LECTURE, "page": 1}
        # Schemathesis's own sender fails beside urllib3-future, which CalDAV's client installs.
        response = requests.request(**case.as_transport_kwargs(headers=headers), timeout=120)
        case.validate_response(response, checks=CHECKS)

    check()
