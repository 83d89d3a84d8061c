"""`net run` over loopback: what it records, and what it does when the server or the link misbehaves."""
import contextlib
import json
import re
import signal
import socket
import statistics
import threading

import pytest

from harness import load_result, slotbench
from net_harness import BRIEF, TOKEN, finish, on_path, read_until, run, serving, start, warning_codes

ONE_STREAM = ("--quick", "--only", "net-stream")


def test_the_default_sweep_covers_every_size_and_is_saved_under_the_platform(tmp_path):
    out, _ = finish(start("run", "--duration", 0.01, "--timeout", 60, "--output-dir", tmp_path, "--platform", "Rig 1"))
    (file,) = tmp_path.glob("*/net-*.json")
    result = load_result(file)
    assert str(file) in out and "no PCIe link was crossed" in out
    assert result["platform"]["name"] == "Rig 1" and result["device"] is None
    assert [each["name"] for each in result["benchmarks"]] == ["net-stream", "net-round-trip", "net-raw"]
    sizes = [512 << shift for shift in range(8)]
    stream, round_trip = on_path(result, "loopback"), on_path(result, "loopback", "net-round-trip")
    assert [point["size_bytes"] for point in stream["points"]] == sizes
    assert [point["size_bytes"] for point in round_trip["points"]] == [1, *sizes]
    assert stream["headline"] == stream["points"][5]
    assert (stream["interface"]["name"], stream["interface"]["same_host"]) == ("lo", True)
    for point in stream["points"]:
        assert point["value"] == pytest.approx(statistics.mean(point["samples"]), rel=1e-4)
        assert point["ci95"][0] <= point["value"] <= point["ci95"][1]
        assert point["net"]["sender_cpu_us_per_kib"] > 0 and point["net"]["receiver_cpu_us_per_kib"] > 0


@pytest.mark.parametrize("flags, direction", [((), "client-to-server"), (("--reverse",), "server-to-client")])
def test_a_peer_is_measured_in_either_direction_and_stays_anonymous(flags, direction):
    with serving("--bind", "127.0.0.7", "--once", "--timeout", 60) as server:
        result, text = run(server.address, "--sizes", "1,1500", *BRIEF, *flags)
        assert "finished" in finish(server)[1]
    assert {each["direction"] for each in result["benchmarks"]} == {direction}
    stream, round_trip = on_path(result, "peer-1"), on_path(result, "peer-1", "net-round-trip")
    assert [point["size_bytes"] for point in stream["points"]] == [1, 1500]
    assert stream["headline"]["size_bytes"] == 16384
    assert "same_host" in warning_codes(stream)
    tail = round_trip["percentiles"]
    assert 0 < tail["p50"] <= tail["p99"] <= tail["p99_9"]
    assert sum(each["count"] for each in round_trip["histogram"]) >= 20
    assert server.address in text
    for secret in ("127.0.0.7", f":{server.port}", TOKEN, json.dumps(socket.gethostname())):
        assert secret not in json.dumps(result)


def test_once_serves_a_run_that_reaches_it_twice():
    with serving("--once", "--timeout", 60) as server:
        result, _ = run("127.0.0.1", server.address, "--port", server.port, *ONE_STREAM, *BRIEF)
        finish(server)
    assert on_path(result, "peer-2")["interface"]["same_server_as"] == "peer-1"
    assert on_path(result, "all-peers")["status"] == "measured"


@contextlib.contextmanager
def own_port(attend=None):
    """A port of this test's. With `attend`, that function gets the first connection; without, nothing listens."""
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        if attend:
            listener.listen()
            threading.Thread(target=lambda: attend(listener.accept()[0]), daemon=True).start()
        yield f"127.0.0.1:{listener.getsockname()[1]}"


def test_an_absent_server_fails_its_own_path_alone():
    with own_port() as absent, serving("--timeout", 60) as server:
        result, text = run(absent, server.address, *ONE_STREAM, *BRIEF, code=1)
    assert [each["status"] for each in result["benchmarks"]] == ["measured", "failed", "measured", "failed"]
    assert "slotbench: peer-1: cannot connect" in text and "net serve" in text
    assert "127.0.0.1" not in json.dumps(result)


@pytest.mark.parametrize("greeting, complaint", [
    (b"SSH-2.0-OpenSSH_9.2\r\n", "does not speak slotbench's protocol"),
    (b"\0\x14slotbench\nversion=99", "version 99"),
    (b"", "silent for 3 s"),
])
def test_a_server_of_another_kind_is_named_as_such(greeting, complaint):
    held = []
    with own_port(lambda client: (held.append(client), client.sendall(greeting))) as address:
        result, _ = run(address, *ONE_STREAM, "--duration", 0.01, "--timeout", 3 if not greeting else 60, code=1)
    assert complaint in on_path(result, "peer-1")["reason"]


def relay_to(port, wire, damage_at=None, cut_at=None):
    """Passes a connection on, records the client's bytes in `wire`, and flips one of them or hangs up."""
    def pump(source, sink, from_client):
        with contextlib.suppress(OSError):
            while chunk := bytearray(source.recv(1 << 16)):
                if from_client:
                    if damage_at and len(wire) <= damage_at < len(wire) + len(chunk):
                        chunk[damage_at - len(wire)] ^= 4
                    wire.extend(chunk)
                    if cut_at and cut_at in wire:
                        break
                sink.sendall(chunk)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def attend(client):
        with client, socket.create_connection(("127.0.0.1", port)) as server:
            back = threading.Thread(target=pump, args=(server, client, False))
            back.start()
            pump(client, server, True)
            back.join()
    return attend


@pytest.mark.parametrize("name", ["net-stream", "net-round-trip"])
def test_one_flipped_bit_fails_the_benchmark_and_the_token_is_not_on_the_wire(name):
    wire = bytearray()
    with serving("--timeout", 60) as server, own_port(relay_to(server.port, wire, damage_at=3000)) as address:
        result, _ = run(address, "--only", name, "--sizes", "4K", *BRIEF, code=1)
    assert "damaged" in on_path(result, "peer-1", name)["reason"]
    assert b"proof=" in wire and TOKEN.encode() not in wire


def test_a_link_that_dies_leaves_the_points_that_were_finished(tmp_path):
    with serving("--timeout", 60) as server:
        with own_port(relay_to(server.port, bytearray(), cut_at=b"size_bytes=3\n")) as address:
            _, text = finish(start("run", address, "--only", "net-round-trip,net-stream", "--sizes", "1,2,3", *BRIEF,
                                   "--output", tmp_path / "cut.json"), 1)
    result = load_result(tmp_path / "cut.json")
    cut = on_path(result, "peer-1", "net-round-trip")
    assert (cut["status"], [point["size_bytes"] for point in cut["points"]]) == ("failed", [1, 2])
    assert on_path(result, "peer-1")["status"] == "failed" and on_path(result, "loopback")["status"] == "measured"
    assert text.count("slotbench: peer-1: the other end closed the connection") == 1


def test_a_peer_that_dies_before_the_common_start_keeps_no_other_waiting():
    with serving("--timeout", 60) as server:
        with own_port(relay_to(server.port, bytearray(), cut_at=b"together=1")) as address:
            result, _ = run(server.address, address, *ONE_STREAM, *BRIEF, code=1)
    assert on_path(result, "all-peers")["reason"] == "it needs peer-2, which failed"


def test_figures_that_cannot_be_saved_are_still_shown(tmp_path):
    folder = tmp_path / "stick"
    folder.mkdir()
    with own_port(lambda client: (folder.rmdir(), client.close())) as address:  # after the check, before any save
        out, err = finish(start("run", address, *ONE_STREAM, *BRIEF, "--output", folder / "net.json"), 1)
    assert re.search(r"loopback, client to server +[\d.]+.* Gbit/s", out) and "Saved" not in out
    assert str(folder) in err.splitlines()[-1]


@pytest.mark.parametrize("stop, code, reason", [(signal.SIGINT, 130, "interrupted"),
                                                (signal.SIGTERM, 143, "terminated")])
def test_a_signal_ends_a_long_point_and_the_run_is_saved(tmp_path, stop, code, reason):
    client = start("run", "--duration", 60, "--output", tmp_path / "stopped.json")
    read_until(client.stderr, "net-stream on loopback")
    client.send_signal(stop)
    finish(client, code)
    (stream,) = load_result(tmp_path / "stopped.json")["benchmarks"]
    assert (stream["status"], stream["reason"]) == ("failed", reason)
    assert stream["duration_s"] < 60


@pytest.mark.parametrize("arguments, complaint", [
    ((), "subcommand"),
    (("run", "--sizes", "8M"), "at most 4 MiB"),
    (("run", "--sizes", "many"), "many"),
    (("run", "--duration", "nan"), "from 0.01 to 60"),
    (("run", "--duration", "61"), "from 0.01 to 60"),
    (("run", "--port", "65536"), "from 1 to 65535"),
    (("run", "--only", "net-udp"), "net-udp"),
    (("run", "--token-file", "missing"), "cannot use the token file"),
    (("run", "--token", "secret"), "--token"),
    (("run", "--sysfs", "missing"), "not a folder"),
    (("run", "--output", "missing/result.json"), "missing"),
    (("serve", "--port", "0", "--token-file", "/dev/null"), "is empty"),
])
def test_bad_arguments_are_refused_before_anything_is_measured(tmp_path, arguments, complaint):
    done = slotbench("net", *arguments, code=2, cwd=tmp_path)
    assert complaint in done.stderr and len(done.stderr.splitlines()) == 1
    assert not list(tmp_path.iterdir())


def test_no_delay_is_an_option_so_that_such_runs_are_not_pooled_with_others():
    result, _ = run("--quick", "--only", "net-stream", "--duration", 0.1, "--no-delay")
    assert result["options"]["no_delay"] is True


def test_a_duration_is_recorded_only_where_it_was_given():
    assert run(*ONE_STREAM, *BRIEF)[0]["options"]["duration_s"] == 0.04
    assert "duration_s" not in run(*ONE_STREAM, "--timeout", 60)[0]["options"]
