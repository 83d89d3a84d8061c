"""Simulated faults of clocks, memory, devices and work. None may become a figure."""
import signal
import time

import pytest

from posed_gpus import DISCRETE, LOCAL, SOFTWARE, UNIVERSAL
from posing import (ALWAYS, DEVICE_LOST, MAP_FAILED, NOT_READY, OUT_OF_DEVICE_MEMORY, OUT_OF_HOST_MEMORY, TIMEOUT,
                    check_no_figure, fault, run, start, value_of, warning_codes)

LOAD_NS = SOFTWARE["vram_load_ns"]  # all of its memory is device-local
SLOW_WORKGROUPS = {**SOFTWARE, "workgroup_ns": 150_000}  # so that a read benchmark asks lavapipe for little


@pytest.mark.parametrize("bits, period_ns", [(36, 52.08), (36, 83.333), (32, 1), (64, 0.25), (64, 1.9)])
def test_a_wrapping_counter_with_a_fractional_period_gives_the_true_time(tmp_path, bits, period_ns):
    gpu = {**SOFTWARE, "queue_families": [(UNIVERSAL, 1, bits)], "period_ns": period_ns}
    latency = run(tmp_path, gpu, "gpu-host-latency")["gpu-host-latency"]
    assert latency["clock"] == "gpu_timestamp"
    assert value_of(latency) == pytest.approx(LOAD_NS, rel=1e-3)


def test_timestamps_that_run_ahead_of_the_host_are_dropped(tmp_path):
    latency = run(tmp_path, {**SOFTWARE, "clock_rate": 1e6}, "gpu-host-latency")["gpu-host-latency"]
    assert latency["clock"] == "host" and 0 < value_of(latency) < 1e4 * LOAD_NS


def test_timestamps_that_freeze_during_a_curve_restart_the_benchmark_on_one_clock(tmp_path):
    frozen = fault("freeze", "timestamp", at=80, times=ALWAYS)
    latency = run(tmp_path, SOFTWARE, "gpu-host-latency", "--sizes", "4K,8K", injected=frozen)["gpu-host-latency"]
    assert latency["clock"] == "host" and [point["size_bytes"] for point in latency["points"]] == [4096, 8192]
    # The simulated clock gives exactly this, and the host's does not.
    assert set(latency["headline"]["samples"]) != {LOAD_NS}
    assert all(sample > 0 for point in [latency["headline"], *latency["points"]] for sample in point["samples"])


@pytest.mark.parametrize("at", [30, 31, 32])
def test_one_stale_timestamp_makes_no_wrong_sample(tmp_path, at):
    latency = run(tmp_path, SOFTWARE, "gpu-host-latency", injected=fault("freeze", "timestamp", at))["gpu-host-latency"]
    assert value_of(latency) > 0
    assert latency["clock"] == "host" or set(latency["headline"]["samples"]) == {LOAD_NS}


def test_a_refused_allocation_skips_its_point_alone(tmp_path):
    gpu = {**SLOW_WORKGROUPS, "largest_allocation_bytes": 4 << 20}
    done = run(tmp_path, gpu, "gpu-host-latency", "cpu-vram-latency", "gpu-host-bandwidth", "--sizes", "4K,8M")
    for benchmark in done.result["benchmarks"]:
        small, large = benchmark["points"]
        assert value_of(benchmark) > 0 and small["value"] > 0
        assert large["status"] == "skipped" and "could not allocate 8 MiB" in large["reason"] and "value" not in large


@pytest.mark.parametrize("call, result, name", [
    ("vkAllocateMemory", OUT_OF_DEVICE_MEMORY, "VK_ERROR_OUT_OF_DEVICE_MEMORY"),
    ("vkMapMemory", MAP_FAILED, "VK_ERROR_MEMORY_MAP_FAILED"),
    ("vkGetQueryPoolResults", NOT_READY, "VK_NOT_READY"),
])
def test_a_failed_call_fails_its_benchmark_alone(tmp_path, call, result, name):
    done = run(tmp_path, SOFTWARE, "gpu-host-latency", "gpu-vram-latency", injected=fault("fail", call, result=result),
               code=1)
    check_no_figure(done["gpu-host-latency"], reason=name)
    assert name in done.said
    assert value_of(done["gpu-vram-latency"]) == pytest.approx(LOAD_NS, rel=1e-3)


@pytest.mark.parametrize("call, result, words", [
    ("vkQueueSubmit", DEVICE_LOST, "lost"),
    ("vkWaitForFences", DEVICE_LOST, "lost"),
    ("vkGetQueryPoolResults", DEVICE_LOST, "lost"),
    ("vkWaitForFences", TIMEOUT, "did not finish"),
])
def test_a_lost_or_hung_device_keeps_what_was_finished(tmp_path, call, result, words):
    done = run(tmp_path, SOFTWARE, "cpu-host-latency", "gpu-host-latency", "gpu-vram-latency", code=1,
               injected=fault("fail", call, at=3, times=ALWAYS, result=result))
    assert value_of(done["cpu-host-latency"]) > 0
    check_no_figure(done["gpu-host-latency"], reason=words)
    check_no_figure(done["gpu-vram-latency"], reason="not run")


@pytest.mark.parametrize("call, result", [("vkQueueSubmit", OUT_OF_HOST_MEMORY), ("vkWaitForFences", TIMEOUT)])
def test_a_failure_on_one_queue_while_the_other_works_frees_nothing_in_use(tmp_path, call, result):
    # With no warm-up, the second submission and the first wait are those of the second queue.
    two_queues = {**SOFTWARE, "queue_families": DISCRETE["queue_families"]}
    at = 2 if call == "vkQueueSubmit" else 1
    done = run(tmp_path, two_queues, "duplex-dma", injected=fault("fail", call, at, result=result), code=1)
    check_no_figure(done["duplex-dma"])


@pytest.mark.parametrize("kind", ["drop", "corrupt"])
@pytest.mark.parametrize("benchmark, work, at, times", [
    ("gpu-host-latency", "chase", 30, 1),
    ("gpu-vram-latency", "write_chain", 8, 1),
    ("cpu-vram-latency", "write_chain", 1, 1),
    ("gpu-vram-bandwidth", "read", 8, 1),
    ("tail-latency", "tail", 3, 1),
    # A transfer's first, calibrating, messages make no figure and are not checked.
    ("upload-dma", "copy", 1, ALWAYS),
    ("download-shader", "shader_copy", 1, ALWAYS),
    ("duplex-dma", "copy", 1, ALWAYS),
])
def test_work_that_did_not_run_or_came_out_wrong_gives_no_figure(tmp_path, kind, benchmark, work, at, times):
    gpu = SLOW_WORKGROUPS if work == "read" else {**SOFTWARE, "queue_families": DISCRETE["queue_families"]}
    done = run(tmp_path, gpu, benchmark, injected=fault(kind, work, at, times), validate=False, code=1)
    check_no_figure(done[benchmark], reason="no figure is given")


@pytest.mark.parametrize("work, at", [("copy", 7), ("pattern", 1), ("fetch_tallies", 2)])
def test_one_dropped_command_of_a_transfer_is_noticed(tmp_path, work, at):
    done = run(tmp_path, SOFTWARE, "upload-dma", injected=fault("drop", work, at), validate=False, code=1)
    check_no_figure(done["upload-dma"], reason="no figure is given")


def test_a_check_that_fails_late_in_a_curve_takes_the_headline_with_it(tmp_path):
    done = run(tmp_path, SOFTWARE, "cpu-vram-latency", "--sizes", "4K,8K", injected=fault("drop", "write_chain", 3),
               code=1)
    check_no_figure(done["cpu-vram-latency"], reason="no figure is given")


def test_a_soak_in_which_every_round_is_damaged_gives_no_figure(tmp_path):
    done = run(tmp_path, SOFTWARE, "--soak", 0.1, injected=fault("corrupt", "copy", at=1, times=ALWAYS), code=1)
    check_no_figure(done["soak"], reason="came back changed")


@pytest.mark.parametrize("at", [7, 8], ids=["upload", "download"])
def test_a_soak_notices_damage_in_its_last_round(tmp_path, at):
    # So slow that setting up takes six copies, and one round outlasts the soak.
    gpu = {**SOFTWARE, "copy_gb_per_s": 0.005, "watchdog_ms": 1000}
    done = run(tmp_path, gpu, "--soak", 0.1, injected=fault("corrupt", "copy", at), code=1)
    assert "came back changed" in done.said


def test_a_soak_keeps_what_led_up_to_a_lost_device(tmp_path):
    injected = fault("fail", "vkWaitForFences", at=600, result=DEVICE_LOST)
    slow = {**SOFTWARE, "command_ns": 2_000_000}  # so that on any machine those waits outlast the first interval
    soak = run(tmp_path, slow, "--soak", 100, injected=injected, code=1)["soak"]
    assert soak["status"] == "failed" and "headline" not in soak
    assert soak["data_errors"] == 0 and soak["points"][0]["value"] > 0


def test_a_soak_that_dies_with_its_machine_has_saved_its_start(tmp_path):
    running = start(tmp_path, SOFTWARE, "--soak", 200)
    while running.process.poll() is None and not (tmp_path / "result.json").exists():
        time.sleep(0.05)
    running.process.kill()
    soak = running.finish(code=-signal.SIGKILL)["soak"]
    assert soak["points"][0]["value"] > 0 and "interrupted" in warning_codes(soak)


def test_a_refused_buffer_for_a_large_message_costs_that_size_alone(tmp_path):
    gpu = {**SOFTWARE, "heaps": [(4096, LOCAL)], "largest_allocation_bytes": 256 << 20, "copy_gb_per_s": 0.1}
    upload = run(tmp_path, gpu, "upload-dma", "--sizes", "64K,512M", validate=False)["upload-dma"]
    assert value_of(upload) > 0
    assert [point["status"] for point in upload["points"]] == ["measured", "skipped"]
