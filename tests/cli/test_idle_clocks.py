"""Desktop cards, which idle and have small windows on their VRAM, on the simulator."""
import pytest

from posing import value_of, warning_codes
from simulating import HOST_LOAD_NS, desktop, run


@pytest.mark.parametrize("wake_ms, has_monitor", [(200, False), (200, True), (800, True)])
def test_a_card_that_is_slow_to_wake_behind_a_full_speed_link_is_waited_for(tmp_path, wake_ms, has_monitor):
    latency = run(tmp_path, desktop(wake_ms=wake_ms, has_monitor=has_monitor), "gpu-host-latency")["gpu-host-latency"]
    assert value_of(latency) == pytest.approx(HOST_LOAD_NS, rel=0.005) and not latency["warnings"]
    assert ("gpu_clocks" in latency) == has_monitor


def test_a_card_whose_clocks_are_known_to_be_up_is_not_kept_waiting(tmp_path):
    assert run(tmp_path, desktop(), "gpu-host-latency")["gpu-host-latency"]["duration_s"] < 0.06


def test_a_figure_from_a_card_that_never_wakes_is_marked(tmp_path):
    latency = run(tmp_path, desktop(wake_ms=1e6), "gpu-host-latency")["gpu-host-latency"]
    assert latency["gpu_clocks"]["core_mhz"] == 210
    assert [(each["code"], each["severity"]) for each in latency["warnings"]] == [("idle_clocks", "unreliable")]


@pytest.mark.parametrize("name", ["cpu-vram-latency", "upload-cpu", "download-cpu"])
def test_the_gpu_is_given_work_while_the_cpu_is_timed(tmp_path, name):
    # Simulated time stands still while the CPU works, so the fault only shows that the kernel ran then.
    seen = {"kind": "stall", "benchmark": name, "phase": "sampling", "step": "keep awake", "times": 1}
    machine = desktop(seen, has_mappable_vram=True, window_bytes=3 << 20)
    assert value_of(run(tmp_path, machine, name)[name]) > 0


@pytest.mark.parametrize("name", ["upload-cpu", "download-cpu"])
def test_a_small_window_splits_the_cpus_messages_and_vram_that_reads_at_cache_speed_is_marked(tmp_path, name):
    copies = run(tmp_path, desktop(has_mappable_vram=True, window_bytes=3 << 20), name, "--sizes", "1M,8M")[name]
    assert value_of(copies) > 0 and [point["status"] for point in copies["points"]] == ["measured", "skipped"]
    # The simulator's VRAM is host memory, as a Radeon's is once the driver has moved it.
    assert {"messages_split", "vram_at_cache_speed"} <= warning_codes(copies)
