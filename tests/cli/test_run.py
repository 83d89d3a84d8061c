"""`run`, `list` and `devices` on lavapipe, under the validation layer."""
import getpass
import json
import os
import re
import socket
import time
from pathlib import Path

import pytest

from harness import NO_VULKAN, benchmark, load_result, parse_result, slotbench

MAY_BE_SKIPPED = {"duplex-dma", "loaded-latency", "tail-latency"}
LATENCIES = ["gpu-host-latency", "gpu-vram-latency", "cpu-vram-latency", "cpu-host-latency"]
ROUGH = ["--precision", "50"]


def measure(*arguments):
    return parse_result(slotbench("run", *arguments, *ROUGH, "--output", "-").stdout)


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suite")
    done = slotbench("--sizes", "4K,1M,1T", "--details", *ROUGH, cwd=folder)
    (path,) = folder.glob("results/*/*.json")
    return done, path, load_result(path)


def test_the_default_suite_is_every_benchmark_but_those_that_must_be_named(suite):
    listed = [line.split()[0] for line in slotbench("list", env=NO_VULKAN).stdout.splitlines()]
    assert set(listed) - {each["name"] for each in suite[2]["benchmarks"]} == {
        "doorbell", "soak", "net-stream", "net-round-trip", "net-raw"}


def test_each_benchmark_has_a_figure_with_its_samples_or_a_reason(suite):
    for each in suite[2]["benchmarks"]:
        if each["status"] == "skipped":
            assert each["name"] in MAY_BE_SKIPPED and each["reason"]
            continue
        headline = each["headline"]
        assert 0 < headline["value"] and headline["ci95"][0] <= headline["value"] <= headline["ci95"][1]
        assert len(headline["samples"]) >= 4 and headline["stopped_by"] in ("precision", "time_budget")
        assert each["clock"] and (each["name"] == "cpu-host-latency" or each["memory"]["flags"])


def test_a_size_that_cannot_be_held_is_skipped_with_the_reason(suite):
    curves = [each["points"] for each in suite[2]["benchmarks"] if each["points"]]
    assert len(curves) == 12
    for small, medium, huge in curves:
        assert (small["size_bytes"], medium["size_bytes"]) == (4096, 1 << 20) and small["value"] and medium["value"]
        assert huge["status"] == "skipped" and "MiB" in huge["reason"] and "value" not in huge


def test_the_screen_and_the_file_say_that_no_link_was_measured(suite):
    done, path, result = suite
    assert "No PCIe link was measured" in done.stdout and f"Saved {path}" in done.stdout
    assert re.search(r"gpu-host-latency +4 KiB +[▁-█]{2}·", done.stdout)
    assert "\r" not in done.stderr and "\x1b" not in done.stderr + done.stdout
    assert result["device"]["crosses_pcie"] is False and result["source"] == "measured"


def test_the_file_has_a_portable_name_and_nothing_personal(suite):
    _, path, result = suite
    assert re.fullmatch(r"software-\d{8}T\d{6}Z\.json", path.name)
    words = set(re.findall(r"[\w.-]+", json.dumps(result["platform"]) + json.dumps(result["options"])))
    assert not words & {socket.gethostname(), getpass.getuser()} and str(path.parent) not in path.read_text()


def test_transfers_report_their_cpu_cost_and_the_missing_copy_engine(suite):
    dma = benchmark(suite[2], "upload-dma")
    assert dma["headline"]["size_bytes"] == 64 << 20 and dma["headline"]["cpu_s_per_gib"] > 0
    assert "no_transfer_queue" in [warning["code"] for warning in dma["warnings"]]
    assert benchmark(suite[2], "download-cpu")["memcpy_gb_per_s"] > 0
    assert "not link speed" in benchmark(suite[2], "gpu-host-bandwidth")["headline_meaning"]


def test_the_cpu_probe_tells_its_cache_from_dram(suite):
    probe = benchmark(suite[2], "cpu-host-latency")
    assert min(probe["headline"]["samples"]) > 3 * min(probe["points"][0]["samples"])
    assert probe["points"][0]["page_faults"] is not None


def test_quick_leaves_out_the_curve():
    (only,) = measure("gpu-host-latency", "gpu-host-latency", "--quick")["benchmarks"]
    assert only["points"] == [] and only["headline"]["value"] > 0


def test_the_chase_flags_work_at_awkward_sizes_and_are_recorded():
    result = measure(*LATENCIES, "--sizes", "8,24,5000", "--stride", "12", "--order", "linear", "--loads", "scalar",
                     "--seed", "7", "--memory-type", "0")
    assert result["seed"] == 7
    assert [result["options"][key] for key in ("stride_bytes", "order", "loads", "host_memory")] == [
        12, "linear", "scalar", "0"]
    for each in result["benchmarks"]:
        assert [point["status"] for point in each["points"]] == ["skipped", "measured", "measured"]


def test_memory_that_the_device_lacks_is_a_skip():
    (only,) = measure("gpu-host-latency", "--quick", "--host-memory", "write-combined")["benchmarks"]
    assert only["status"] == "skipped" and "write-combined" in only["reason"]


def test_the_doorbell_is_answered_and_has_ordered_percentiles():
    if len(os.sched_getaffinity(0)) < 2:
        pytest.skip("lavapipe and the CPU need a core each")
    # On a busy machine the two may not run at the same time for some seconds.
    tries = (measure("doorbell")["benchmarks"][0] for _ in range(10))
    doorbell = next((each for each in tries if each["status"] != "skipped"), None)
    assert doorbell, "the shader never answered"
    percentiles = doorbell["percentiles"]
    assert 0 < doorbell["headline"]["value"] == percentiles["p50"] <= percentiles["p99"] <= percentiles["p99_9"]
    assert sum(each["count"] for each in doorbell["histogram"]) >= 200


def test_a_soak_reports_bandwidth_over_time_and_unknowns_as_null():
    (soak,) = measure("--soak", "1")["benchmarks"]
    times = [point["time_s"] for point in soak["points"]]
    assert times == sorted(times) and times[-1] >= 0.99
    assert soak["data_errors"] == 0
    assert soak["link_health"]["downtrainings"] is None and soak["link_health"]["pcie_errors"] is None


def probed(event):
    (only,) = measure("gpu-host-bandwidth", "--sizes", "64K", "--probe-event", event)["benchmarks"]
    return only, " ".join(each["message"] for each in only["warnings"] if each["code"] == "probes_unavailable")


def test_a_missing_counter_is_named_and_the_run_goes_on():
    only, complaint = probed("no_such_pmu/event=1/")
    assert "counter is missing" in complaint and "no_such_pmu" in complaint
    assert only["headline"]["value"] > 0 and "bytes_per_probe" not in only["headline"]


def context_switches():
    return int(re.search(r"^ctxt (\d+)", Path("/proc/stat").read_text(), re.MULTILINE)[1])


def test_a_software_event_is_counted_above_its_idle_rate():
    # Context switches stand in for probes: each submission to lavapipe makes several.
    for _ in range(5):
        only, complaint = probed("software/config=3/")
        assert "never counted" not in complaint
        if complaint:
            pytest.skip(complaint)  # the kernel lets us open no counter
        points = [only["headline"], *only["points"]]
        counted = [point["bytes_per_probe"] for point in points if "bytes_per_probe" in point]
        if counted:
            assert min(counted) > 0
            return
    before = context_switches()
    time.sleep(1)
    assert context_switches() - before > 500, "nothing was counted, though the machine is quiet"
    pytest.skip("other programs switch context as often as lavapipe does")


def test_devices_lists_lavapipe():
    (device,) = json.loads(slotbench("devices", "--json").stdout)["devices"]
    assert (device["type"], device["default"], device["crosses_pcie"]) == ("software", True, False)
    assert "host_coherent" in device["memory_types"][0]["flags"]
    assert device["name"] in slotbench("devices").stdout


def test_the_version_needs_no_vulkan():
    assert re.fullmatch(r"slotbench \d+\.\d+\.\d+ \(commit \S+\)\n", slotbench("--version", env=NO_VULKAN).stdout)
