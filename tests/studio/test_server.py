"""Who gets into a running studio, and what is left when it ends."""

import http.client
import os
import sys
import time
from urllib.parse import urlsplit

import psutil
import pytest

pytest.importorskip("nicegui")

from studio_driver import Studio

SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
}


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """Its browser is a program that only notes the address that it is given."""
    top = tmp_path_factory.mktemp("server")
    (top / "secret.txt").write_text("secret")
    (top / "browser.py").write_text(f"import sys; open({str(top / 'opened')!r}, 'w').write(sys.argv[1])")
    with Studio(top / "museum", "--port", "0", BROWSER=f"{sys.executable} {top / 'browser.py'} %s") as running:
        yield running


def ask(studio, path, method="GET", **headers):
    address = urlsplit(studio.address)
    connection = http.client.HTTPConnection(address.hostname, address.port, timeout=60)
    connection.request(method, path.replace("/KEY/", address.path), headers=headers)
    answer = connection.getresponse()
    body = b"" if answer.status == 101 else answer.read()
    connection.close()
    return answer.status, answer.headers, body


def own_origin(studio):
    return f"http://{urlsplit(studio.address).netloc}"


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_it_listens_on_loopback_alone(studio):
    sockets = psutil.Process(studio.process.pid).net_connections()
    listening = {one.laddr[:2] for one in sockets if one.status == psutil.CONN_LISTEN}
    assert listening == {("127.0.0.1", urlsplit(studio.address).port)}


def test_its_own_pages_get_in_and_may_load_nothing_from_elsewhere(studio):
    status, headers, _ = ask(studio, "/KEY/", Origin=own_origin(studio))
    assert status == 200 and "no-store" in headers["Cache-Control"] and "Set-Cookie" not in headers
    assert "default-src 'self'" in (policy := headers["Content-Security-Policy"]) and "frame-ancestors 'none'" in policy


@pytest.mark.parametrize("path", ["/", "/studies", "/own/studio.css", "/" + "0" * 32 + "/", "/%C3%A9/", "//KEY/"])
def test_nothing_is_served_without_the_key(studio, path):
    status, _, body = ask(studio, path)
    assert status == 403 and urlsplit(studio.address).path.strip("/").encode() not in body


@pytest.mark.parametrize(
    "headers", [{"Host": "museum.invalid"}, {"Origin": "http://museum.invalid"}, {"Origin": "null"}]
)
def test_the_key_is_not_enough_for_another_site(studio, headers):
    assert ask(studio, "/KEY/", **headers)[0] == ask(studio, "/KEY/stage/1", "POST", **headers)[0] == 403


def test_sockets_need_the_key_the_host_and_the_origin(studio):
    path, own = "_nicegui_ws/socket.io/?EIO=4&transport=websocket", own_origin(studio)
    assert ask(studio, f"/KEY/{path}", **SOCKET, Origin=own)[0] == 101
    assert ask(studio, f"/{path}", **SOCKET, Origin=own)[0] == 403
    for headers in ({}, {"Origin": "http://127.0.0.1"}, {"Origin": "http://museum.invalid", "Host": "museum.invalid"}):
        assert ask(studio, f"/KEY/{path}", **SOCKET, **headers)[0] == 403


@pytest.mark.parametrize("path", ["own/../../secret.txt", "own/..%2F..%2Fsecret.txt", "content/..%2Fsecret.txt"])
def test_no_address_leads_to_a_file(studio, path):
    assert ask(studio, f"/KEY/{path}")[0] == 404


@pytest.mark.skipif(os.name == "nt", reason="BROWSER is split as a POSIX shell would")
def test_the_browsers_command_line_holds_an_address_that_works_once(studio):
    opened = studio.folder.parent / "opened"
    wait_until(lambda: opened.exists() and opened.read_text())
    ticket = urlsplit(opened.read_text()).path
    status, headers, _ = ask(studio, ticket)
    assert ticket not in studio.address and (status, headers["Location"]) == (303, studio.address)
    assert ask(studio, ticket)[0] == 403


def test_a_taken_port_and_a_file_for_a_folder_are_refused_in_a_line(studio, pellucid, tmp_path):
    assert pellucid("studio", "--port", urlsplit(studio.address).port).refused("Cannot listen on port")
    (tmp_path / "a.toml").touch()
    assert pellucid("studio", "a.toml").refused("a.toml is a file")


def test_a_killed_studios_workers_end_and_the_next_studio_clears_up_after_it(tmp_path):
    with Studio(tmp_path) as killed:
        wait_until(lambda: len(psutil.Process(killed.process.pid).children()) > 1)
        children = psutil.Process(killed.process.pid).children()
        killed.process.kill()
    wait_until(lambda: not any(one.is_running() and one.status() != psutil.STATUS_ZOMBIE for one in children))
    assert list(tmp_path.iterdir())
    with Studio(tmp_path) as ended:
        ended.process.terminate()
        assert (ended.process.wait(30), ended.process.stdout.read()) == (0, "")
    assert not list(tmp_path.iterdir())
