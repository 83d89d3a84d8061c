"""`check` on several simulated GPUs: shared links, all at once, and copies between the cards."""
import json
import signal
import time
from pathlib import Path

import pytest

from harness import SHARED, load_check, slotbench
from simulating import HOST_LOAD_NS, VRAM_LOAD_NS, Simulation, desktop, device, example, gpus_of, link_rate, server

X16 = link_rate(16, 16)
CHIPSET_CARDS = ["0000:04:00.0", "0000:05:00.0"]


def near(value):
    return pytest.approx(value, rel=0.03)


def start(folder, machine, *arguments):
    return Simulation(folder, machine, "check", "--output", "check.json", *arguments, env={"COLUMNS": "100"})


def finish(running, code=0):
    done = running.finish(code)
    done.file = load_check(done.folder / "check.json")
    done.screen = " ".join(done.stdout.split())
    return done


def check(folder, machine, *arguments, code=0):
    return finish(start(folder, machine, *arguments), code)


def addresses(machine):
    return [each["address"] for each in gpus_of(machine)]


def copies(done, route):
    return {(each["from"], each["to"]): each for each in done.file["peers"] if each["route"] == route}


def messages(holder, code):
    return [each["message"] for each in holder["warnings"] if each["code"] == code]


def faults(done):
    return {gpu["address"]: {each["code"] for each in gpu["warnings"] if each["severity"] == "fault"}
            for gpu in done.file["gpus"] if gpu["verdict"] == "fault"}


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    return check(tmp_path_factory.mktemp("rig"), example("rig"))


def test_cards_on_a_chipset_split_its_uplink_and_that_is_only_a_fact(rig):
    (link,) = rig.file["shared_links"]
    assert (link["address"], link["devices"]) == ("0000:02:00.2", [*CHIPSET_CARDS, "0000:06:00.0"])
    for direction in ("", "download_"):
        assert link[direction + "alone_gb_per_s"] == near([link_rate(8, 4)] * 2)
        assert link[direction + "together_gb_per_s"] == near([link_rate(8, 4) / 2] * 2)
    assert link["alone_latency_ns"] == near([1150] * 2) and link["together_latency_ns"] == near([3.3 * 1150] * 2)
    assert rig.file["all_at_once"]["together_gb_per_s"] == near([link_rate(8, 4) / 2] * 2 + [X16])
    assert rig.file["verdict"] == "ok"
    assert "GPUs 0 and 1, with NIC 0000:06:00.0, share the Gen3 x4 link" in rig.screen


def test_cards_of_two_makers_copy_through_the_host_at_the_slower_ones_rate(rig):
    staged = copies(rig, "host")
    assert len(staged) == 6 and [each["gb_per_s"] for each in staged.values()] == near([link_rate(8, 4)] * 6)
    assert {(each["status"], each["gb_per_s"]) for each in copies(rig, "direct").values()} == {("skipped", None)}
    assert "Through the host, GB/s" in rig.screen and "no direct copies" in rig.screen


def test_quick_measures_each_gpu_alone_and_no_more(tmp_path):
    done = check(tmp_path, example("rig"), "--quick")
    assert done.file["shared_links"] == done.file["peers"] == [] and "all_at_once" not in done.file


def test_a_slow_card_takes_only_what_it_can_of_a_shared_link(tmp_path):
    machine = example("rig")
    device(machine, CHIPSET_CARDS[1]).update(link_speed_gts=2.5, link_width=1)
    done = check(tmp_path, machine, code=4)
    slow = link_rate(2.5, 1)
    assert done.file["shared_links"][0]["together_gb_per_s"] == near([link_rate(8, 4) - slow, slow])
    assert "GPUs 0+2 pair best" in done.screen and not messages(done.file, "shared_link_slow")


def test_eight_gpus_give_back_their_rates_in_under_a_minute(tmp_path):
    done = check(tmp_path, server(4, peer="direct"))
    assert [each["together_gb_per_s"] for each in done.file["shared_links"]] == [near([X16 / 2] * 2)] * 4
    for route in ("host", "direct"):
        assert [each["gb_per_s"] for each in copies(done, route).values()] == near([X16] * 56)
    for each in copies(done, "direct").values():
        assert (each["kernel_gb_per_s"], each["latency_ns"]) == near((X16, HOST_LOAD_NS + VRAM_LOAD_NS))
    alone_s = sum(each["duration_s"] for gpu in done.file["gpus"] for each in gpu["result"]["benchmarks"])
    assert alone_s + done.file["together_s"] < 60
    assert len(done.stdout.splitlines()) <= 30 and "Direct copies, GB/s" in done.screen


def test_past_sixteen_gpus_the_pairs_are_sampled_and_it_says_so(tmp_path):
    done = check(tmp_path, server(6, 3))
    pairs = copies(done, "host")
    assert len(pairs) <= 240 < done.file["pairs_possible"] == 18 * 17
    assert f"sample of the pairs was measured: {len(pairs)} of 306" in done.screen


def test_the_hosts_own_limit_shows_when_all_copy_at_once(tmp_path):
    done = check(tmp_path, {**server(3, 1), "host_gb_per_s": 45, "cpu_copy_gb_per_s": 9})
    assert done.file["shared_links"] == [] and done.file["all_at_once"]["together_gb_per_s"] == near([15] * 3)
    assert messages(done.file, "host_limited") and "the host is the limit" in done.screen
    staged = copies(done, "host").values()
    assert [(each["gb_per_s"], each["limited_by_cpu"]) for each in staged] == [(near(9), True)] * 6


def test_a_sum_well_below_the_shared_links_rate_is_a_warning(tmp_path):
    slow_alone_too = check(tmp_path, server(1, copy_gb_per_s=8), code=4).file
    assert slow_alone_too["shared_links"] and not messages(slow_alone_too, "shared_link_slow")
    machine = {**server(1), "contention_loss": 0.4}
    done = check(tmp_path, machine)
    assert done.file["verdict"] == "warning" and "0000:01:00.0" in messages(done.file, "shared_link_slow")[0]


def test_cards_that_fall_asleep_are_woken_for_each_test(tmp_path):
    done = check(tmp_path, server(2, peer="direct", wake_ms=100, sleep_ms=40), code=None)
    assert [each["alone_gb_per_s"] for each in done.file["shared_links"]] == [near([X16] * 2)] * 2
    assert [each["gb_per_s"] for each in done.file["peers"]] == near([X16] * 24)


def test_without_timestamps_the_rates_together_are_a_lower_bound(tmp_path):
    done = check(tmp_path, server(1, has_timestamps=False), code=None)
    (link,) = done.file["shared_links"]
    assert not link["overlapped"] and sum(link["together_gb_per_s"]) == near(X16) and "at least" in done.screen


def test_a_busy_card_is_left_alone(tmp_path):
    machine = server(1, 3)
    busy, *idle = addresses(machine)
    device(machine, busy)["gpu"]["state"] = "busy"
    done = check(tmp_path, machine, code=5)
    (link,) = done.file["shared_links"]
    assert (link["gpus"], link["devices"]) == (idle, [*idle, busy])
    assert not any(busy in pair for pair in copies(done, "host"))


@pytest.mark.parametrize("kind, aim, code", [
    ("corrupt", {"benchmark": "shared-upload", "step": "upload"}, "data_errors"),
    ("corrupt", {"benchmark": "neighbour-latency", "command": "chase"}, "data_errors"),
    ("drop", {"benchmark": "shared-download", "step": "download"}, "data_errors"),
    ("lose", {"benchmark": "shared-upload", "step": "upload"}, "lost_under_full_load"),
    ("hang", {"benchmark": "through-host", "step": "upload"}, "lost_under_full_load"),
    ("drop", {"benchmark": "through-host", "step": "upload"}, "data_errors"),
], ids=str)
def test_a_card_that_fails_in_company_is_the_only_one_blamed(tmp_path, kind, aim, code):
    machine = server(1, 3)
    first, bad, last = addresses(machine)
    machine["faults"] = [{"kind": kind, "gpu": bad, "times": 1, **aim}]
    done = check(tmp_path, machine, code=4)
    assert faults(done) == {bad: {code}}
    assert copies(done, "host")[first, last]["gb_per_s"] == near(X16) and done.file["shared_links"]


def without_addresses(machine, *hidden):
    for address in hidden:
        device(machine, address)["gpu"]["tells_address"] = False
    return machine


def test_cards_that_cannot_be_told_apart_are_left_out_and_it_says_so(tmp_path):
    machine = server(4, 1)
    first, second, *hidden = addresses(machine)
    done = check(tmp_path, without_addresses(machine, *hidden), code=5)
    assert done.file["shared_links"] == [] and set(copies(done, "host")) == {(first, second), (second, first)}
    assert "no PCI address for GPU 0 (Simulated card) and GPU 1 (Simulated card)" in done.screen


def test_a_single_card_without_an_address_takes_part_and_gets_its_own_fault(tmp_path):
    machine = server(3, 1)
    bad = addresses(machine)[1]
    machine["faults"] = [{"kind": "corrupt", "gpu": bad, "times": 1, "benchmark": "shared-upload", "step": "upload"}]
    assert faults(check(tmp_path, without_addresses(machine, bad), code=4)) == {"": {"data_errors"}}


@pytest.mark.parametrize("bad, label", [(0, "unknown"), (1, "unknown #1")])
def test_a_card_without_an_address_does_not_hide_its_twins_fault(tmp_path, bad, label):
    machine = server(2, 1)
    gpus_of(machine)[bad]["gpu"]["state"] = "corrupts"
    check(tmp_path, without_addresses(machine, *addresses(machine)), code=4)
    metrics = slotbench("report", tmp_path / "check.json", "--format", "prometheus", "--output", "-").stdout
    assert f'address="{label}",verdict="fault"}} 1' in metrics and metrics.count('verdict="inconclusive"} 1') == 1


@pytest.mark.parametrize("obstacle, words", [
    ({}, "No cause shows"),
    ({"iommu_group/type": "DMA-FQ"}, "is the IOMMU"),
    ({"resource": "0x00000000e0000000 0x00000000efffffff 0x000000000014220c"}, "Resizable BAR"),
])
def test_wrong_data_from_a_peer_is_a_fault_of_the_receiver(tmp_path, obstacle, words):
    machine = server(1, 3, peer="direct")
    first, bad, last = addresses(machine)
    device(machine, bad)["gpu"]["peer"] = "corrupts"
    device(machine, bad)["sysfs"] = obstacle
    done = check(tmp_path, machine, code=4)
    assert faults(done) == {bad: {"peer_data_errors"}}
    assert words in messages(done.file["gpus"][1], "peer_data_errors")[0]
    for (_, to), each in copies(done, "direct").items():
        assert (each["status"], each["gb_per_s"]) == (("failed", None) if to == bad else ("measured", near(X16)))
    assert "BAD" in done.stdout and "GPUs 0+2 pair best" in done.screen


@pytest.mark.parametrize("aim", [{"command": "copy"}, {"command": "shader_copy"}, {"step": "long"}], ids=str)
def test_one_dropped_direct_command_is_noticed(tmp_path, aim):
    machine = server(1, peer="direct")
    sender, receiver = addresses(machine)
    machine["faults"] = [{"kind": "drop", "gpu": sender, "benchmark": "direct", "step": "direct", "times": 1, **aim}]
    assert faults(check(tmp_path, machine, code=4)) == {receiver: {"peer_data_errors"}}


def test_a_hung_pair_ends_within_its_deadline_and_the_rest_are_kept(tmp_path):
    machine = server(2, peer="direct")
    bad = addresses(machine)[1]
    device(machine, bad)["gpu"]["peer"] = "hangs"
    done = check(tmp_path, machine, code=4)
    assert faults(done) == {bad: {"peer_hang"}} and "HUNG" in done.stdout
    direct = copies(done, "direct")
    into_bad = [(each["status"], each.get("duration_s")) for (_, to), each in direct.items() if to == bad]
    assert into_bad == [("failed", 10), ("failed", 10), ("skipped", None)]
    assert [each["gb_per_s"] for (_, to), each in direct.items() if to != bad] == near([X16] * 9)


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().split()[2] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("sent, code", [(signal.SIGINT, None), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_hung_child_does_not_outlive_a_check_that_is_stopped(tmp_path, sent, code):
    machine = server(1, peer="hangs")
    machine["faults"] = [{"kind": "stall", "benchmark": "direct", "step": "direct"}]  # only to learn when it hangs
    running = start(tmp_path, machine)
    assert any("fault 0 struck" in line for line in running.process.stderr)
    running.faults = []
    (child,) = Path(f"/proc/{running.process.pid}/task/{running.process.pid}/children").read_text().split()
    running.process.send_signal(sent)
    running.finish(code)  # the child shares stderr, which therefore ends only with it
    time.sleep(0.2)
    assert not is_running(child)
    if sent == signal.SIGINT:
        saved = json.loads((tmp_path / "check.json").read_text())
        assert saved["verdict"] == "inconclusive" and saved["shared_links"] and len(saved["peers"]) == 2


def test_a_child_that_dies_is_no_pass_and_no_fault(tmp_path):
    machine = server(1, peer="direct")
    sender, receiver = addresses(machine)
    machine["faults"] = [{"kind": "signal", "signal": signal.SIGKILL.value, "gpu": sender, "step": "direct"}]
    direct = copies(check(tmp_path, machine, code=5), "direct")
    assert "ended early" in direct[sender, receiver]["reason"] and direct[receiver, sender]["gb_per_s"] == near(X16)


def test_direct_copies_slower_than_through_the_host_are_a_warning(tmp_path):
    done = check(tmp_path, server(1, peer="direct", peer_gb_per_s=9.9))
    assert done.file["verdict"] == "warning" and "9.9 against 25" in messages(done.file, "peer_slower_than_host")[0]


def test_a_rate_above_pcie_is_named_as_another_fabric(tmp_path):
    machine = server(2, peer="direct")
    for each in gpus_of(machine)[1:3]:
        each["gpu"]["fabric_gb_per_s"] = 90
    done = check(tmp_path, machine)
    assert done.file["verdict"] == "ok" and "another fabric" in done.screen and "GPUs 1+2 pair best" in done.screen
    assert copies(done, "direct")[tuple(addresses(machine)[1:3])]["gb_per_s"] == near(90)


@pytest.mark.parametrize("api", ["vulkan", "cuda"])
def test_one_card_that_is_opened_twice_shares_its_own_link(tmp_path, api):
    done = check(tmp_path, desktop(), "--device", "0,0", "--api", api)
    (link,) = done.file["shared_links"]
    assert link["alone_gb_per_s"] == near([X16] * 2) and sum(link["together_gb_per_s"]) == near(X16)
    assert [each["status"] for each in done.file["peers"]] == ["measured"] * 4 and done.file["verdict"] == "ok"


def test_two_opens_of_lavapipe_copy_to_each_other_under_the_validation_layer():
    saved = json.loads(slotbench("check", "--device", "0,0", "--json", code=5).stdout)
    assert saved["source"] == "simulated" and "dropouts" not in saved
    (shared,) = [each["message"] for each in saved["warnings"] if each["code"] == "link_shared"]
    assert shared.startswith("GPUs llvmpipe and llvmpipe share the link to the card. ")
    assert min(saved["all_at_once"]["together_gb_per_s"]) > 0
    assert [each["gb_per_s"] > 0 for each in saved["peers"] if each["route"] == "host"] == [True, True]
    assert ["need CUDA" in each["reason"] for each in saved["peers"] if each["route"] == "direct"] == [True, True]


@pytest.mark.parametrize("name", ["rig-healthy", "server-healthy", "server-peer-corrupts", "server-three-faults"])
def test_the_shared_machines(tmp_path, name):
    path = SHARED / f"machines/{name}.json"
    if not path.exists():
        pytest.skip(f"there is no {path}")
    expected = json.loads(path.read_text())["expect"]
    done = check(tmp_path, path, code=expected["exit"])
    assert list(faults(done)) == expected["faults"] and len(done.stdout.splitlines()) <= 30
    slowed = [link["gpus"] for link in done.file["shared_links"]
              if sum(link["together_gb_per_s"]) < 0.9 * sum(link["alone_gb_per_s"])]
    assert slowed == expected.get("sharing", slowed)
