"""What the server refuses."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from tests.support import EXAMPLES


def post(server, path, body, **headers):
    connection = HTTPConnection(urlsplit(server.address).netloc, timeout=120)
    headers = {"Content-Type": "application/json"} | headers
    connection.request("POST", path, json.dumps(body), headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def test_it_listens_on_loopback_only(server):
    sockets = psutil.Process(server.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


@pytest.mark.parametrize(
    ("path", "body", "headers", "status"),
    [
        ("/check", {}, {"Host": "other.example"}, 403),
        ("/check", {}, {"Origin": "http://other.example"}, 403),
        ("/check", {}, {"Content-Type": "text/plain"}, 415),
        ("/check", {}, {"Content-Length": "20000000"}, 413),
        ("/check", {"solver": "z3"}, {}, 400),
        ("/check", {"problem": ["a"]}, {}, 400),
        ("/cross-check", {"plant": "another"}, {}, 400),
        ("/static/base.css", {}, {}, 404),
    ],
)
def test_refusals(server, path, body, headers, status):
    assert post(server, path, body, **headers)[0] == status


@pytest.mark.parametrize(
    ("files", "claim", "title"),
    [
        (("plan.lp", "chairs 1"), "", "FEASIBLE ONLY"),
        (("plan.lp", "chairs 1"), "optimal", "REFUTED"),
        (("shifts.smt2", (EXAMPLES / "shifts.out").read_text()), "optimal", "VERIFIED SAT"),
    ],
)
def test_the_released_fields_keep_their_meaning(server, files, claim, title):
    fields = {"problem": (EXAMPLES / files[0]).read_text(), "answer": files[1], "claim": claim}
    result, end = map(json.loads, post(server, "/check", fields)[1].splitlines())
    assert f"<h2>{title}</h2>" in result["html"]
    assert end == {"done": True}


def test_a_name_is_only_a_label(server):
    status, text = post(server, "/solve", {"problem_name": str(EXAMPLES / "plan.lp")})
    assert status == 200
    assert "empty" in text and "chairs" not in text
