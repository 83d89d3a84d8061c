"""Faults of clocks, memory, devices and work, on the simulator. None may become a figure."""
import signal

import pytest

from posing import check_no_figure, value_of, warning_codes
from simulating import HOST_LOAD_NS, desktop, link_rate, run


def once(kind, **aim):
    """At the first timed sample, unless it is aimed elsewhere."""
    return {"kind": kind, "phase": "sampling", "times": 1, **aim}


def with_bad_clock(*faults, **gpu):
    """By the host's clock each step is a submission of its own, and here the TLB would not outlast one."""
    return desktop(*faults, tlb_miss_ns=0, **gpu)


def check_timed_by_host(latency):
    assert latency["clock"] == "host" and value_of(latency) > 0
    assert latency["headline"]["samples"] == pytest.approx([HOST_LOAD_NS] * len(latency["headline"]["samples"]), 1e-3)


def test_timestamps_that_run_ahead_of_the_host_are_dropped(tmp_path):
    check_timed_by_host(run(tmp_path, with_bad_clock(clock_rate=1e6), "gpu-host-latency")["gpu-host-latency"])


def test_timestamps_that_run_slow_are_named(tmp_path):
    assert "timestamps_lag" in warning_codes(run(tmp_path, desktop(clock_rate=0.5), "upload-dma")["upload-dma"])


def test_timestamps_that_freeze_during_a_curve_restart_the_benchmark_on_one_clock(tmp_path):
    # They run a little fast until then, so a sample that was kept from before would show.
    machine = with_bad_clock({"kind": "freeze", "phase": "sampling", "buffer_bytes": 8192}, clock_rate=1.05)
    latency = run(tmp_path, machine, "gpu-host-latency", "--sizes", "4K,8K")["gpu-host-latency"]
    check_timed_by_host(latency)
    assert [point["size_bytes"] for point in latency["points"]] == [4096, 8192]
    assert all(sample > 0 for point in latency["points"] for sample in point["samples"])


@pytest.mark.parametrize("step", ["page tables", "short", "long"])
def test_one_stale_timestamp_makes_no_wrong_sample(tmp_path, step):
    done = run(tmp_path, with_bad_clock(once("freeze", step=step)), "gpu-host-latency")
    samples = done["gpu-host-latency"]["headline"]["samples"]
    assert samples == pytest.approx([HOST_LOAD_NS] * len(samples), 1e-3)
    assert done["gpu-host-latency"]["clock"] == "shader_clock"  # equal timestamps are allowed, now and then


@pytest.mark.parametrize("phase", ["warm_up", "setup", "sampling"])
@pytest.mark.parametrize("kind, words", [("lose", "lost"), ("hang", "did not finish")])
def test_a_lost_or_hung_device_keeps_what_was_finished(tmp_path, kind, words, phase):
    machine = desktop(once(kind, phase=phase, benchmark=None if phase == "warm_up" else "gpu-host-latency"))
    finished = [] if phase == "warm_up" else ["upload-dma"]
    done = run(tmp_path, machine, *finished, "gpu-host-latency", "gpu-vram-latency", code=1)
    assert all(value_of(done[name]) > 0 for name in finished)
    check_no_figure(done["gpu-host-latency"], reason=words)
    check_no_figure(done["gpu-vram-latency"], reason="not run")


@pytest.mark.parametrize("step", ["upload", "download"])
def test_a_hang_on_one_queue_while_the_other_works_frees_nothing_in_use(tmp_path, step):
    check_no_figure(run(tmp_path, desktop(once("hang", step=step)), "duplex-dma", code=1)["duplex-dma"])


@pytest.mark.parametrize("kind", ["drop", "corrupt"])
@pytest.mark.parametrize("benchmark, aim", [
    ("gpu-host-latency", {"step": "short"}),
    ("gpu-host-latency", {"step": "long"}),
    ("gpu-host-latency", {"step": "page tables"}),
    ("gpu-vram-latency", {"command": "write_chain"}),
    ("cpu-vram-latency", {"command": "write_chain", "phase": "setup"}),
    ("gpu-vram-bandwidth", {"command": "read"}),
    ("tail-latency", {"command": "tail"}),
    ("loaded-latency", {"command": "loaded"}),
    ("upload-dma", {"step": "copy"}),
    ("download-dma", {"step": "copy"}),
    ("download-shader", {"command": "shader_copy"}),
    ("duplex-dma", {"step": "upload"}),
    ("duplex-dma", {"step": "download"}),
], ids=str)
def test_work_that_did_not_run_or_came_out_wrong_gives_no_figure(tmp_path, kind, benchmark, aim):
    done = run(tmp_path, desktop(once(kind, **aim), has_mappable_vram=True), benchmark, code=1)
    check_no_figure(done[benchmark], reason="no figure is given")


@pytest.mark.parametrize("aim", [
    {"step": "fill pattern", "phase": "setup"}, {"step": "fill pattern"}, {"step": "check pattern"},
    {"step": "clear tallies"}, {"step": "fetch tallies"},
    {"step": "copy", "after_s": 0.04},  # a later sample, of which only some words are checked
], ids=str)
def test_one_dropped_command_of_a_transfer_is_noticed(tmp_path, aim):
    done = run(tmp_path, desktop(once("drop", **aim)), "upload-dma", code=1)
    check_no_figure(done["upload-dma"], reason="no figure is given")


def test_a_doorbell_that_is_never_answered_gives_no_figure(tmp_path):
    machine = desktop({"kind": "drop", "phase": "sampling", "command": "doorbell"}, has_mappable_vram=True)
    check_no_figure(run(tmp_path, machine, "doorbell")["doorbell"], "skipped", "did not see each other")


def test_a_check_that_fails_late_in_a_curve_takes_the_headline_with_it(tmp_path):
    machine = desktop({"kind": "drop", "command": "write_chain", "buffer_bytes": 8192}, has_mappable_vram=True)
    done = run(tmp_path, machine, "cpu-vram-latency", "--sizes", "4K,8K", code=1)
    check_no_figure(done["cpu-vram-latency"], reason="no figure is given")


def test_a_soak_in_which_every_round_is_damaged_gives_no_figure(tmp_path):
    done = run(tmp_path, desktop(state="corrupts"), "--soak", 0.1, code=1)
    check_no_figure(done["soak"], reason="came back changed")


@pytest.mark.parametrize("step", ["upload", "download"])
def test_a_soak_notices_damage_in_its_last_round(tmp_path, step):
    # So short that its first round is its last.
    done = run(tmp_path, desktop(once("corrupt", step=step), copy_gb_per_s=0.001), "--soak", 0.1, code=1)
    assert "came back changed" in done.said


def test_a_soak_keeps_what_led_up_to_a_lost_device(tmp_path):
    soak = run(tmp_path, desktop(once("lose", after_s=2.5)), "--soak", 100, code=1)["soak"]
    assert soak["status"] == "failed" and "headline" not in soak and soak["data_errors"] == 0
    assert [point["value"] for point in soak["points"]] == pytest.approx([2 * link_rate(16, 16)] * 2, rel=0.01)


def test_a_soak_that_dies_with_its_machine_has_saved_its_start(tmp_path):
    machine = desktop(once("signal", signal=signal.SIGKILL.value, after_s=2))
    soak = run(tmp_path, machine, "--soak", 200, code=-signal.SIGKILL)["soak"]
    assert soak["points"][0]["value"] > 0 and "interrupted" in warning_codes(soak)
