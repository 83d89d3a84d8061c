"""Between network namespaces. These assert what holds under any load; scripts/versus-iperf3 has the known answer."""
import json
import os
import re
import signal

import pytest

from harness import parse_result, slotbench
from net_harness import BRIEF, finish, on_path, read_until, run, serving, start, wait_until, warning_codes
import namespaces  # from scripts/lib, which net_harness puts on the path

UNAVAILABLE = namespaces.why_unavailable()
pytestmark = pytest.mark.skipif(UNAVAILABLE is not None, reason=str(UNAVAILABLE))
needs_nftables = pytest.mark.skipif(not namespaces.find_program("nft"), reason="nftables is not installed")


@pytest.fixture
def network():
    with namespaces.Network() as made:
        yield made


@pytest.fixture
def pair(network):
    """The client's host and the server's, joined by link0."""
    near, far = network.add_host(), network.add_host()
    network.join(near, far, 0)
    return near, far


def serving_on(host, address="10.77.0.2", **how):
    return serving("--bind", address, "--timeout", 60, host=host, **how)


def test_another_address_than_loopback_demands_a_token(pair):
    for address in ("10.77.0.2", "0.0.0.0", "::"):
        assert "needs a shared token" in finish(start("serve", "--bind", address, host=pair[1], token=""), 2)[1]
    assert "an address of this machine" in finish(start("serve", "--bind", "10.77.0.1", host=pair[1]), 2)[1]


@pytest.mark.parametrize("reverse", [False, True])
def test_no_figure_beats_the_shaper_on_the_sending_side(pair, reverse):
    pair[reverse].shape("link0", 100)
    with serving_on(pair[1]) as server:
        result, _ = run(server.address, "--quick", "--only", "net-stream,net-raw", "--duration", 0.5, "--timeout", 60,
                        *["--reverse"] * reverse, host=pair[0])
    burst_gbit_per_s = 256 * 1024 * 8e-9 / 0.5
    for name in ("net-stream", "net-raw"):
        shaped = on_path(result, "peer-1", name)
        assert 0 < shaped["headline"]["value"] <= 0.1 + burst_gbit_per_s
        assert [shaped["interface"][key] for key in ("name", "driver", "mtu")] == ["link0", "veth", 1500]
        assert "pci_path" not in shaped["interface"]


@pytest.mark.parametrize("mtu, tcp_frames, raw_frames", [(1500, 12, 11), (9000, 2, 2)])
def test_header_cost_follows_the_mtu(network, mtu, tcp_frames, raw_frames):
    near, far = network.add_host(), network.add_host()
    network.join(near, far, 0, mtu)
    near.run("ip link set link0 gso_max_segs 1")  # or the counters see one header for many segments
    with serving_on(far) as server:
        result, _ = run(server.address, "--quick", "--only", "net-stream,net-raw", "--duration", 0.2, "--timeout", 60,
                        host=near)
    tcp, raw = (on_path(result, "peer-1", name)["headline"]["net"] for name in ("net-stream", "net-raw"))
    assert tcp["header_percent_calculated"] == pytest.approx(100 / (1 + 16384 / (66 * tcp_frames)), rel=1e-4)
    assert raw["header_percent_calculated"] == pytest.approx(100 / (1 + 16384 / (22 * raw_frames)), rel=1e-4)
    # Full segments are the least; short ones, resent ones and control messages add to it.
    assert 100 * 66 / (mtu + 14) <= tcp["header_percent_measured"] < 15
    assert raw["header_percent_measured"] == pytest.approx(raw["header_percent_calculated"], abs=0.2)
    assert raw["frames_sent"] > 0 and raw["frames_lost"] == 0


def test_headers_that_an_offload_hides_do_not_lower_the_stated_share_of_the_wire(pair, tmp_path):
    with serving_on(pair[1]) as server:
        result, text = run(server.address, "--quick", "--only", "net-stream", *BRIEF, host=pair[0])
    assert "miss the headers that an offload adds" in " ".join(text.split())
    (tmp_path / "net.json").write_text(json.dumps({**result, "benchmarks": [on_path(result, "peer-1")]}))
    report = slotbench("report", tmp_path / "net.json", "--format", "md").stdout
    assert re.findall(r"eaders are ([\d.]+)\s%", report) == ["4.6"]


def filter_frames(host, *rules):
    """Applies each rule to the raw frames with payload that reach link0."""
    host.run("nft add table netdev test; nft add chain netdev test in '{ type filter hook ingress device link0 "
             "priority 0; }'" + "".join(f"; nft add rule netdev test in ether type 0x88b5 meta length gt 100 {rule}"
                                        for rule in rules))


def counted_frames(host):
    rules = [each["rule"] for each in json.loads(host.run("nft -j list ruleset"))["nftables"] if "rule" in each]
    return [part["counter"]["packets"] for rule in rules for part in rule["expr"] if "counter" in part]


@needs_nftables
@pytest.mark.parametrize("reverse, victims", [
    (False, "@nh,56,8 '{ 0, 7, 200 }'"),  # by the low byte of the frame's number
    (True, "@nh,53,1 1"),  # 1024 in a row, which is more than a window
])
def test_lost_frames_are_counted_exactly(pair, reverse, victims):
    receiver = pair[not reverse]
    filter_frames(receiver, "counter", f"{victims} counter drop")
    with serving_on(pair[1]) as server:
        result, _ = run(server.address, "--quick", "--only", "net-raw", "--duration", 0.5, "--timeout", 60,
                        *["--reverse"] * reverse, host=pair[0])
    raw = on_path(result, "peer-1", "net-raw")
    sent, dropped = counted_frames(receiver)
    assert dropped > 0
    assert (raw["headline"]["net"]["frames_sent"], raw["headline"]["net"]["frames_lost"]) == (sent, dropped)
    assert "frames_lost" in warning_codes(raw)


@needs_nftables
def test_a_link_that_drops_raw_frames_skips_them_and_goes_on(pair):
    filter_frames(pair[1], "drop")
    with serving_on(pair[1]) as server:
        result, _ = run(server.address, "--quick", "--only", "net-raw,net-stream", *BRIEF, host=pair[0])
    assert "no raw frame arrived" in on_path(result, "peer-1", "net-raw")["reason"]
    assert on_path(result, "peer-1")["status"] == "measured"


def test_raw_frames_are_skipped_where_the_server_lacks_the_capability(pair):
    with serving_on(pair[1], launcher=("setpriv", "--bounding-set", "-net_raw")) as server:
        result, _ = run(server.address, "--quick", "--only", "net-raw,net-stream", *BRIEF, host=pair[0])
    raw = on_path(result, "peer-1", "net-raw")
    assert (raw["status"], raw["reason"]) == ("skipped", "at the server, raw frames need root or CAP_NET_RAW")
    assert on_path(result, "peer-1")["status"] == "measured"


def test_three_hosts_run_alone_and_then_together_through_one_shaped_port(network):
    client, switch, second, third = (network.add_host() for _ in range(4))
    for number, host in enumerate((client, second, third)):
        network.join(switch, host, number)
    switch.run("echo 1 > /proc/sys/net/ipv4/ip_forward")
    for number, host in enumerate((client, second, third)):
        host.run(f"ip route add 10.77.0.0/16 via 10.77.{number}.1")
    client.shape("link0", 100)
    with serving_on(second, "10.77.1.2") as one, serving_on(third, "10.77.2.2") as other:
        result, _ = run(one.address, other.address, "--quick", "--duration", 0.2, "--timeout", 60, host=client)
    paths = ["loopback", "peer-1", "peer-2", "all-peers"]
    assert [each["path"] for each in result["benchmarks"]] == [path for path in paths for _ in range(3)]
    for path in paths[1:]:
        assert on_path(result, path)["interface"]["name"] == "link0"
        assert on_path(result, path, "net-round-trip")["status"] == "measured"
        assert "router" in on_path(result, path, "net-raw")["reason"]
    together = on_path(result, "all-peers")["headline"]
    parts = together["net"]["peers_gbit_per_s"]
    assert len(parts) == 2 and min(parts) > 0 and sum(parts) == pytest.approx(together["value"], rel=1e-4)
    assert "10.77.0." not in json.dumps(result) and "10.77.1." not in json.dumps(result)
    assert "10.77.2." not in json.dumps(result)


@pytest.mark.parametrize("reverse", [False, True])
def test_the_sum_of_all_peers_stays_within_a_link_that_one_of_them_hogs(pair, reverse):
    """The second peer gets the whole link as soon as the first stops, so windows that differ would count it twice."""
    pair[0].run("ip link set lo down; ip address flush dev lo")
    pair[1].run("ip address add 10.77.0.3/24 dev link0")
    pair[reverse].run(f"""
        ip link set link0 gso_max_segs 1
        tc qdisc add dev link0 root handle 1: htb default 2
        tc class add dev link0 parent 1: classid 1:1 htb rate 20mbit quantum 1514
        tc class add dev link0 parent 1:1 classid 1:2 htb rate 19800kbit ceil 20mbit quantum 1514 prio 0
        tc class add dev link0 parent 1:1 classid 1:3 htb rate 200kbit ceil 20mbit quantum 1514 prio 1
        tc filter add dev link0 parent 1: u32 match ip {"src" if reverse else "dst"} 10.77.0.3 flowid 1:3""")
    own_clock = ("unshare", "--time", "--monotonic", "1000") if os.path.exists("/proc/self/ns/time") else ()
    with serving_on(pair[1], "0.0.0.0", launcher=own_clock) as server:
        result, _ = run("10.77.0.2", "10.77.0.3", "--port", server.port, "--quick", "--only", "net-stream",
                        "--timeout", 60, *["--reverse"] * reverse, host=pair[0])
    # Load lowers the rate. It raises it only by what was read late, across the window's edge.
    assert 0.001 < on_path(result, "all-peers")["headline"]["value"] <= 0.02 * 1.05


def test_one_server_by_two_links_and_two_ip_versions(pair, network):
    network.join(*pair, 1, mtu=9000)
    for end, host in enumerate(pair, start=1):
        host.run(f"ip address add fd77::{end}/64 dev link1 nodad")
    with serving_on(pair[1], "::") as server:
        result, _ = run("10.77.0.2", "fd77::2", "--port", server.port, "--quick", "--only", "net-stream,net-raw",
                        *BRIEF, host=pair[0])
    first, second = (on_path(result, path) for path in ("peer-1", "peer-2"))
    assert (first["interface"]["name"], second["interface"]["name"]) == ("link0", "link1")
    assert second["interface"]["same_server_as"] == "peer-1"
    assert second["headline"]["net"]["header_percent_calculated"] == pytest.approx(100 * 172 / 16556, rel=1e-4)
    assert on_path(result, "all-peers", "net-raw")["headline"]["net"]["frames_lost"] == 0


@pytest.mark.parametrize("name, fate, complaint", [
    ("net-stream", signal.SIGKILL, "closed the connection"),
    ("net-raw", signal.SIGKILL, "closed the connection"),
    ("net-stream", signal.SIGSTOP, "silent for 3 s"),
])
def test_a_server_that_dies_or_freezes_in_a_transfer(pair, name, fate, complaint):
    def bytes_sent():
        return json.loads(pair[0].run("ip -j -s link show link0"))[0]["stats64"]["tx"]["bytes"]

    pair[0].run("ip link set lo down; ip address flush dev lo")  # so that the run goes straight to the peer
    pair[0].shape("link0", 100)
    with serving_on(pair[1]) as server:
        client = start("run", server.address, "--quick", "--only", name, "--duration", 60, "--timeout", 3,
                       "--output", "-", host=pair[0])
        read_until(client.stderr, f"{name} on peer-1")
        wait_until(lambda: bytes_sent() > 200_000)
        server.send_signal(fate)
        out, _ = finish(client, 1)
        server.kill()
        server.wait()
    result = parse_result(out)
    assert complaint in on_path(result, "peer-1", name)["reason"]
    assert on_path(result, "loopback", name)["status"] == "skipped"
