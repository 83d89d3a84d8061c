"""scripts/simulate itself, and that slotbench reads back what a simulated machine was given."""
import json

import pytest

from harness import SHARED, load_result, parse_result
from posing import value_of
from simulating import (CACHE_HIT_NS, HOST_LOAD_NS, MACHINES, SLOT, VRAM_LOAD_NS, Simulation, desktop, device, example,
                        gpus_of, link_rate, pci, run, simulate)

DESKTOP_RATE = link_rate(16, 16)


def test_every_benchmark_gives_what_the_machine_was_given(tmp_path):
    done = run(tmp_path, desktop())
    assert done.result["source"] == "simulated"
    assert value_of(done["gpu-host-latency"]) == pytest.approx(HOST_LOAD_NS, rel=1e-3)
    assert value_of(done["gpu-vram-latency"]) == pytest.approx(VRAM_LOAD_NS, rel=1e-3)
    for name in ("upload-dma", "download-dma", "upload-shader", "download-shader"):
        assert value_of(done[name]) == pytest.approx(DESKTOP_RATE, rel=0.01)
    assert value_of(done["duplex-dma"]) == pytest.approx(2 * DESKTOP_RATE, rel=0.01)
    assert done["duplex-dma"]["queue"]["transfer_only"]
    assert done["tail-latency"]["percentiles"]["p50"] == pytest.approx(HOST_LOAD_NS, rel=0.005)
    # Real memory would answer at this computer's speed, whatever the machine's file says.
    assert [each["name"] for each in done.result["benchmarks"] if each["status"] != "measured"] == [
        "cpu-vram-latency", "upload-cpu", "download-cpu"]


@pytest.mark.parametrize("gb_per_s, up, down, gain", [
    (10, 0.95, 1.15, 1.05), (10, 1.15, 0.95, 1.05), (10, 1.05, 0.85, None), (2, 1.15, 1.15, None),
], ids=["downloads gain more", "uploads gain more", "the sum loses", "pieces too small for images"])
def test_copies_both_ways_go_as_images_if_that_raises_their_sum(tmp_path, gb_per_s, up, down, gain):
    machine = desktop(copy_gb_per_s=gb_per_s, upload_image_speedup=up, download_image_speedup=down)
    duplex = run(tmp_path, machine, "duplex-dma")["duplex-dma"]
    assert ("copied_as_images" in duplex) == bool(gain)
    assert value_of(duplex) == pytest.approx(2 * gb_per_s * (gain or 1), rel=0.01)


def test_loaded_latency_finds_half_of_the_peak_load(tmp_path):
    loaded = run(tmp_path, desktop(), "loaded-latency")["loaded-latency"]
    assert loaded["peak_gb_per_s"] == pytest.approx(DESKTOP_RATE, rel=0.01)
    assert loaded["headline"]["load_gb_per_s"] == pytest.approx(DESKTOP_RATE / 2, rel=0.02)
    assert value_of(loaded) == pytest.approx(HOST_LOAD_NS * (1 + 0.3 * 0.5 + 2 * 0.5 ** 8), rel=0.01)


def test_the_doorbell_is_answered(tmp_path):
    doorbell = run(tmp_path, desktop(has_mappable_vram=True), "doorbell")["doorbell"]
    assert value_of(doorbell) == pytest.approx(HOST_LOAD_NS + VRAM_LOAD_NS, rel=1e-3)
    assert sum(each["count"] for each in doorbell["histogram"]) >= 200


def test_a_chain_that_is_walked_again_hits_the_cache(tmp_path):
    done = run(tmp_path, desktop(cache_bytes=64 << 10), "gpu-host-latency", "gpu-vram-latency", "--sizes", "16K")
    for benchmark in done.result["benchmarks"]:
        assert benchmark["points"][0]["value"] == pytest.approx(CACHE_HIT_NS, rel=1e-3)
        assert value_of(benchmark) > 2 * CACHE_HIT_NS


def test_the_vram_miss_is_owed_to_the_scrub(tmp_path):
    done = run(tmp_path, desktop(cache_bytes=128 << 20), "gpu-vram-latency")
    assert value_of(done["gpu-vram-latency"]) == pytest.approx(VRAM_LOAD_NS, rel=1e-3)
    # No scrub empties a cache that is larger than all of VRAM.
    done = run(tmp_path, desktop(cache_bytes=1 << 45), "gpu-vram-latency")
    assert value_of(done["gpu-vram-latency"]) == pytest.approx(CACHE_HIT_NS, rel=1e-3)


def test_the_host_miss_is_free_of_page_walks_only_while_the_tlb_keeps_them(tmp_path):
    done = run(tmp_path, desktop(tlb_miss_ns=50_000), "gpu-host-latency")
    assert value_of(done["gpu-host-latency"]) == pytest.approx(HOST_LOAD_NS, rel=1e-3)
    done = run(tmp_path, desktop(tlb_entries=0, tlb_miss_ns=500), "gpu-host-latency")
    assert value_of(done["gpu-host-latency"]) == pytest.approx(HOST_LOAD_NS + 500, rel=1e-3)


def test_reads_past_the_cache_cross_the_link(tmp_path):
    reads = run(tmp_path, desktop(), "gpu-host-bandwidth", "--sizes", "1M,256M")["gpu-host-bandwidth"]
    cached, missed = (point["value"] for point in reads["points"])
    assert cached > 10 * DESKTOP_RATE and missed == pytest.approx(DESKTOP_RATE, rel=0.01)


def test_copies_get_the_narrowest_link_or_their_cap(tmp_path):
    machine = example("rig")
    device(machine, "0000:05:00.0").update(link_speed_gts=2.5, link_width=1)
    device(machine, "0000:07:00.0")["gpu"]["copy_gb_per_s"] = 8
    simulate(tmp_path, machine, "run", "upload-dma", "download-dma", "--quick", "--device", "all")
    rates = {result["device"]["address"]: [value_of(each) for each in result["benchmarks"]]
             for result in map(load_result, tmp_path.glob("results/*/*.json"))}
    assert rates == {address: pytest.approx([rate, rate], rel=0.01) for address, rate in (
        ("0000:04:00.0", link_rate(8, 4)), ("0000:05:00.0", link_rate(2.5, 1)), ("0000:07:00.0", 8))}


def test_another_device_takes_its_share_of_an_uplink_in_one_direction(tmp_path):
    machine = example("rig")
    device(machine, "0000:06:00.0")["traffic_gb_per_s"] = 0.3
    done = run(tmp_path, machine, "upload-dma", "download-dma", "--device", "04:00.0")
    assert value_of(done["upload-dma"]) == pytest.approx(link_rate(8, 4) - 0.3, rel=0.01)
    assert value_of(done["download-dma"]) == pytest.approx(link_rate(8, 4), rel=0.01)


def test_errors_rise_while_the_link_is_under_load(tmp_path):
    machine = desktop()
    device(machine, SLOT).update(corrected_errors=5000, errors_per_s=100)
    soak = run(tmp_path, machine, "--soak", 2, code=None)["soak"]
    assert 170 <= soak["link_health"]["pcie_errors"] <= 230


def test_a_card_that_corrupts_gives_no_rate_and_a_dead_one_is_not_listed(tmp_path):
    assert run(tmp_path, desktop(state="corrupts"), "upload-dma", code=1)["upload-dma"]["status"] == "failed"
    machine = example("rig")
    device(machine, "0000:05:00.0")["gpu"]["state"] = "dead"
    listed = json.loads(simulate(tmp_path, machine, "devices", "--json").stdout)["devices"]
    assert [each["address"] for each in listed] == ["0000:04:00.0", "0000:07:00.0"]
    assert "0000:05:00.0" in simulate(tmp_path, machine, "topology", "--json").stdout


def test_the_folder_stdout_and_exit_code_are_the_callers(tmp_path):
    machine = MACHINES / "desktop.json"
    assert parse_result(simulate(tmp_path, machine, "--quick", "--output", "-").stdout)["source"] == "simulated"
    assert not list(tmp_path.iterdir())
    simulate(tmp_path, machine, "run", "upload-dma", "--quick", "--output", "a b.json")
    assert "upload-dma" in simulate(tmp_path, machine, "report", "a b.json", "--format", "csv", "--output", "-").stdout
    assert "no-such" in simulate(tmp_path, machine, "run", "no-such", code=2).said
    assert simulate(tmp_path, machine, "--version").stdout.startswith("slotbench")
    simulate(tmp_path, {"devices": []}, "run", code=3)


def test_several_machines_run_at_once_in_one_folder(tmp_path):
    running = [Simulation(tmp_path, MACHINES / f"{name}.json", "run", "gpu-host-latency", "--quick", "--output", "-")
               for name in ("desktop", "rig", "server")]
    latencies = [value_of(parse_result(each.finish().stdout)["benchmarks"][0]) for each in running]
    assert latencies == pytest.approx([640, 1150, 1050], rel=1e-3)


@pytest.mark.parametrize("machine, words", [
    (MACHINES / "absent.json", "No such file"),
    (MACHINES, "directory"),
    (MACHINES / "../CMakeLists.txt", "line 1"),
    ({}, '"devices" is missing'),
    ({"devices": [3]}, "devices[0]: it must be a JSON object"),
    ({"devices": [pci("../x", "1022:1483")]}, "must be a PCI address"),
    ({"devices": [pci(SLOT, "nvidia")]}, f'device {SLOT}: "id"'),
    ({"devices": [pci(SLOT, "1022:1483")] * 2}, "listed twice"),
    ({"devices": [pci(SLOT, "1022:1483", "0000:09:00.0")]}, "is not in the list"),
    ({"devices": [pci(SLOT, "1022:1483", SLOT)]}, "loop"),
    ({"devices": [], "sysfs": {"../out": ""}}, "inside the folder"),
    (desktop(state="asleep"), "must be one of: ok, busy, dead, corrupts"),
    (desktop(host_load_ns="slow"), '"host_load_ns" must be a number'),
    (desktop(copy_gb_per_s=0), '"copy_gb_per_s" must be a number'),
    (desktop(copy_gbps=8), 'there is no key "copy_gbps"'),
])
def test_a_bad_machine_file_is_one_line_that_names_the_cause(tmp_path, machine, words):
    done = simulate(tmp_path, machine, "devices", code=2)
    assert words in done.said and len(done.said.splitlines()) == 1 and not done.stdout
    assert not list(tmp_path.glob("slotbench-*"))


@pytest.mark.parametrize("folder", [MACHINES, SHARED / "machines", SHARED / "topologies"], ids=lambda path: path.name)
def test_each_machine_is_shown_with_its_devices_under_their_parents(tmp_path, folder):
    if not folder.exists():
        pytest.skip(f"there is no {folder}")
    for path in folder.glob("*.json"):
        machine = json.loads(path.read_text())
        shown = json.loads(simulate(tmp_path, path, "topology", "--json").stdout)["devices"]
        assert shown and {each["address"] for each in gpus_of(machine)} <= {each["address"] for each in shown}
        for step in (step for each in shown for step in each["path"]):
            given = device(machine, step["address"])
            assert (step["id"], step["parent"]) == (given["id"], given["parent"]), path
            assert step["link"]["width"] == (given.get("link_width") or None), path
