"""What `net serve` does with clients that are wrong, silent, greedy or dead."""
import contextlib
import os
import random

import pytest

from net_harness import BRIEF, TOKEN, Speaker, finish, on_path, run, serving, start, wait_until

ONE_STREAM = ("--quick", "--only", "net-stream", *BRIEF)


@pytest.fixture
def server():
    with serving("--timeout", 60) as running:
        yield running


def test_the_default_is_loopback_without_a_token():
    with serving("--timeout", 60, token="") as server:
        assert server.address.startswith("127.0.0.1:")
        assert on_path(run(server.address, *ONE_STREAM, token="")[0], "peer-1")["status"] == "measured"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_token_file_may_have_a_byte_order_mark(server, encoding, tmp_path):
    (tmp_path / "token").write_bytes(f"{TOKEN}\r\n".encode(encoding))
    result, _ = run(server.address, *ONE_STREAM, "--token-file", tmp_path / "token", token="")
    assert on_path(result, "peer-1")["status"] == "measured"


def test_a_token_of_raw_bytes_counts_to_its_end(tmp_path):
    for name in "ab":
        (tmp_path / name).write_bytes(b"raw \xff\0 bytes of token " + name.encode())
    with serving("--token-file", tmp_path / "a", token="") as server:
        assert "the token is wrong" in finish(start("run", server.address, *ONE_STREAM, "--output", "-",
                                                    "--token-file", tmp_path / "b"), 1)[1]


def test_a_taken_port_is_a_clear_failure(server):
    assert "Choose another --port" in finish(start("serve", "--port", server.port), 1)[1]


@pytest.mark.parametrize("token, complaint", [("another", "the token is wrong"), ("", "the token is missing")])
def test_a_client_without_the_token_is_told_so(server, token, complaint):
    assert complaint in run(server.address, *ONE_STREAM, token=token, code=1)[1]


def test_a_token_file_wins_over_the_environment(server, tmp_path):
    (tmp_path / "token").write_text(TOKEN + "\r\n")
    result, _ = run(server.address, *ONE_STREAM, "--token-file", tmp_path / "token", token="another")
    assert on_path(result, "peer-1")["status"] == "measured"


def test_no_data_goes_to_a_client_that_skips_the_proof_or_replays_one(server):
    first, skipper, replayer = (Speaker(server.port) for _ in range(3))
    assert first.prove()["verb"] == "welcome"
    skipper.hear()
    skipper.ask_for_stream()
    assert skipper.rest() == b""
    replayer.hear()
    replayer.say("open", proof=first.proof)
    assert replayer.hear()["verb"] == "refuse"
    assert replayer.rest() == b""


@pytest.mark.parametrize("change", [{"size_bytes": 4 * 2**20 + 1}, {"size_bytes": 0}, {"duration_us": 60_000_001},
                                    {"kind": 3}])
def test_a_request_over_a_limit_is_refused(server, change):
    client = Speaker(server.port)
    client.prove()
    client.ask_for_stream(**change)
    answer = client.hear()
    assert answer["verb"] == "refuse" and f"{next(iter(change))} must be from" in answer["reason"]
    assert client.rest() == b""


def test_connections_are_capped_and_a_place_frees_when_a_client_leaves(server):
    clients = [Speaker(server.port) for _ in range(17)]
    assert [client.prove()["verb"] for client in clients] == ["welcome"] * 16 + ["refuse"]
    clients[0].say("bye")
    clients[0].rest()
    assert Speaker(server.port).prove()["verb"] == "welcome"


def test_garbage_and_silent_crowds_neither_end_a_single_run_server_nor_keep_its_client_out():
    noise = random.Random(1)
    with serving("--once", "--timeout", 60) as server:
        for garbage in (b"GET / HTTP/1.1\r\n\r\n", b"\0\0", b"\0\x05open", b"\x0f\xff" + noise.randbytes(4095),
                        noise.randbytes(100_000)):
            stranger = Speaker(server.port)
            with contextlib.suppress(ConnectionError):
                stranger.socket.sendall(garbage)
            stranger.close()
        crowd = [Speaker(server.port) for _ in range(80)]
        assert len(crowd[0].rest()) < 100
        assert on_path(run(server.address, *ONE_STREAM)[0], "peer-1")["status"] == "measured"
        assert finish(server)[1].splitlines() == ["127.0.0.1: connected", "127.0.0.1: finished"]


def test_a_silent_stranger_is_dropped():
    with serving("--timeout", 0.5) as server:
        assert len(Speaker(server.port).rest()) < 100


def test_clients_that_die_in_a_transfer_leave_nothing_behind(server):
    def held():
        return [len(os.listdir(f"/proc/{server.pid}/{kind}")) for kind in ("task", "fd")]

    threads, descriptors = held()
    for reverse in (0, 1) * 3:
        client = Speaker(server.port)
        client.prove()
        client.ask_for_stream(reverse=reverse, duration_us=60_000_000)
        assert client.hear()["verb"] == "ready"
        client.say("ready")
        if reverse:
            assert len(client.reader.read(1 << 20)) == 1 << 20
        client.close()
    wait_until(lambda: held()[0] == threads and held()[1] <= descriptors + 3)  # an accept that waits holds three
    assert on_path(run(server.address, *ONE_STREAM)[0], "peer-1")["status"] == "measured"
