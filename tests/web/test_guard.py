"""Who is served. Every server here listens on loopback; other hosts are only named in headers."""

import pytest

from baopen.messages import text
from tests.web.serving import PHONE_ADDRESS, Client, serving

KEY = "the-right-key"
PATHS = ("/", "/main.js", "/api/setup", "/api/history", "/records", "/nowhere")


@pytest.fixture
def client(shared_client):
    return shared_client


@pytest.fixture
def phone(tmp_path):
    with serving(tmp_path, key=KEY) as address, Client(address) as client:
        client.headers["host"] = PHONE_ADDRESS
        yield client


@pytest.mark.parametrize("host", ["localhost:8585", "127.0.0.1", "[::1]:8585"])
def test_this_computers_names_are_served(client, host):
    assert client.get("/", headers={"host": host}).status_code == 200


@pytest.mark.parametrize("host", ["other.example", "localhost.example", PHONE_ADDRESS, "[", ""])
def test_other_host_names_are_refused(client, host):
    response = client.get("/", headers={"host": host})
    assert (response.status_code, response.text) == (403, text("web.other_host", "en"))


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_requests_from_other_sites_are_refused(client, headers):
    assert client.post("/api/deals", json={}, headers=headers).status_code == 403
    assert client.get("/records", headers=headers).status_code == 403
    assert client.ask("history")["deals"] == []


def test_another_site_may_link_to_the_page_but_not_frame_it(client):
    def status(destination):
        headers = {"sec-fetch-site": "cross-site", "sec-fetch-dest": destination}
        return client.get("/", headers=headers).status_code

    assert (status("document"), status("iframe")) == (200, 403)


@pytest.mark.parametrize("query", ["", "?key=", "?key=wrong", "?key=口令"])
def test_without_the_key_nothing_is_served(phone, query):
    for path in PATHS:
        response = phone.get(path + query)
        assert (response.status_code, response.text) == (403, text("web.key_needed", "en"))
    assert phone.post(f"/api/deals{query}", json={}).status_code == 403


def test_the_key_is_needed_once_and_admits_no_other_host_name(phone):
    assert "HttpOnly" in phone.get(f"/?key={KEY}").headers["set-cookie"]
    assert phone.start(seed=7)["stage"] == "call"
    assert phone.get(f"/?key={KEY}", headers={"host": "other.example"}).status_code == 403


@pytest.mark.parametrize(
    "path", ["/app.py", "/%2e%2e/app.py", "/api/deals/..%2fx", "/api/deals/x", "/reviews/x"]
)
def test_only_the_pages_own_files_and_deals_are_served(client, path):
    assert client.get(path).status_code == 404
