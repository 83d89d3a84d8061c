"""Faults that users of similar tools have met, one test each, on simulated GPUs. Each names its report on GitHub."""
import math
import signal

import pytest

import simulating
from posed_gpus import (APU, AMD_COHERENT, CPU_SLOT, DISCRETE, GEN1, GEN4, INTEGRATED, RADEON, SMALL_BAR, SOFTWARE,
                        UNIVERSAL, add, add_cpu_slot)
from posing import ALWAYS, NO_FAULT, TRACE, check_no_figure, fault, run, start, value_of, warning_codes

MIB = 1 << 20


def test_a_slow_gpu_is_never_held_past_its_watchdog(tmp_path):
    """krrishnarraj/clpeak 151"""
    slow = {**DISCRETE, "host_load_ns": 50_000, "vram_load_ns": 5000, "copy_gb_per_s": 0.1, "workgroup_ns": 20_000}
    assert slow["watchdog_ms"] == 50
    done = run(tmp_path, slow, "gpu-host-latency", "upload-dma", "--sizes", "1M")
    assert value_of(done["gpu-host-latency"]) == pytest.approx(50_000, rel=1e-3)
    assert value_of(done["upload-dma"]) == pytest.approx(0.1, rel=0.01)

    # An APU, since on a card the look before the first benchmark would already lose the device.
    done = run(tmp_path, {**APU, "watchdog_ms": 10, "host_load_ns": 1e6}, "cpu-vram-latency", "gpu-host-latency",
               code=1)
    assert value_of(done["cpu-vram-latency"]) > 0
    check_no_figure(done["gpu-host-latency"], reason="lost")


@pytest.mark.parametrize("bits, injected", [(64, fault("freeze", "timestamp", times=ALWAYS)), (0, NO_FAULT)],
                         ids=["frozen", "no valid bits"])
def test_without_timestamps_the_host_clock_is_used_and_named(tmp_path, bits, injected):
    """krrishnarraj/clpeak 152"""
    gpu = {**SOFTWARE, "queue_families": [(UNIVERSAL, 1, bits)]}
    done = run(tmp_path, gpu, "gpu-host-latency", "upload-dma", injected=injected)
    for benchmark in done.result["benchmarks"]:
        assert benchmark["clock"] == "host" and 0 < value_of(benchmark) < math.inf
    assert value_of(done["upload-dma"]) <= gpu["copy_gb_per_s"]
    assert not {"inf", "nan", "-nan"} & set(done.stdout.lower().split())


def test_36_bits_that_wrap_are_15_ticks(tmp_path):
    """KhronosGroup/Vulkan-Samples 1368. The layer starts each submission at 2^36 - 10, and this copy ends at 5."""
    gpu = {**SOFTWARE, "queue_families": [(UNIVERSAL, 1, 36)], "period_ns": 52.08, "command_ns": 15 * 52.08,
           "copy_gb_per_s": "inf"}
    upload = run(tmp_path, gpu, "upload-dma")["upload-dma"]
    assert upload["clock"] == "gpu_timestamp"
    assert upload["headline"]["size_bytes"] / value_of(upload) == pytest.approx(781.2, abs=0.01)


def test_the_discrete_gpu_is_the_default_though_listed_last(tmp_path):
    """ggml-org/llama.cpp 14099"""
    done = run(tmp_path, [SOFTWARE, INTEGRATED, DISCRETE], "gpu-host-latency")
    assert done.result["device"]["name"] == DISCRETE["name"]
    assert value_of(done["gpu-host-latency"]) == pytest.approx(DISCRETE["host_load_ns"], rel=1e-3)


def test_a_256_mib_bar_is_used_sparingly_and_never_as_host_memory(tmp_path):
    """Wimacs/trellis2.c 6"""
    done = run(tmp_path, SMALL_BAR, "cpu-vram-latency", "gpu-host-latency", "--sizes", "1M,128M,256M")
    assert [point["status"] for point in done["cpu-vram-latency"]["points"]] == ["measured", "skipped", "skipped"]
    in_bar = [note for note in done.notes("allocation") if note["heap"] == "2"]
    assert {note["benchmark"] for note in in_bar} == {"cpu-vram-latency"}
    assert max(int(note["heap_held_bytes"]) for note in in_bar) < 128 * MIB
    assert done["gpu-host-latency"]["memory"]["heap"] == 1


def test_amd_device_coherent_types_are_passed_over(tmp_path):
    """GpuZelenograd/memtest_vulkan 1"""
    done = run(tmp_path, RADEON, "gpu-host-latency", "cpu-vram-latency")
    used = {int(note["type"]) for note in done.notes("allocation")}
    assert used == {4, 6, 7} and not any(RADEON["memory_types"][index][0] & AMD_COHERENT for index in used)
    assert "ordinary buffer" in run(tmp_path, RADEON, "--memory-type", 1, code=2).said


def test_a_link_that_idles_at_gen_1_is_reported_under_load(tmp_path):
    """Syllo/nvtop 6"""
    ends = add_cpu_slot(tmp_path / "sys", link=(GEN1, 16))
    busy = fault("signal", "vkQueueSubmit", at=3, signal=signal.SIGSTOP.value)
    running = start(tmp_path, DISCRETE, "gpu-host-latency", injected=busy).wait_until_paused()
    for end in ends:
        (end / "current_link_speed").write_text(GEN4 + "\n")
    result = running.resume().finish().result
    link = result["slot"]["link"]
    assert (link["idle"]["speed_gts"], link["load"]["speed_gts"]) == (2.5, 16)
    assert not {code for code in warning_codes(result) if code.startswith("link")}


@pytest.mark.parametrize("before, after, held_back, unharmed", [
    (GEN4, GEN1, "cpu-vram-latency", "gpu-host-latency"),
    (GEN1, GEN4, "gpu-host-latency", "cpu-vram-latency"),
], ids=["falls", "rises"])
def test_figures_taken_on_a_slower_link_than_the_one_reported_are_named(tmp_path, before, after, held_back, unharmed):
    ends = add_cpu_slot(tmp_path / "sys", link=(before, 16))
    calls = run(tmp_path, DISCRETE, "gpu-host-latency", injected=TRACE, validate=False).notes("call")
    allocations = sum(call["name"] == "vkAllocateMemory" for call in calls)
    between = fault("signal", "vkAllocateMemory", at=allocations + 1, signal=signal.SIGSTOP.value)
    running = start(tmp_path, DISCRETE, "gpu-host-latency", "gpu-vram-latency", "cpu-vram-latency", injected=between,
                    validate=False).wait_until_paused()
    for end in ends:
        (end / "current_link_speed").write_text(after + "\n")
    result = running.resume().finish().result
    assert result["slot"]["link"]["load"]["speed_gts"] == 16
    assert [running[name]["slowest_link"]["speed_gts"] for name in (held_back, unharmed)] == [2.5, 16]
    (message,) = [each["message"] for each in result["warnings"] if each["code"] == "link_unsteady"]
    assert held_back in message and unharmed not in message and "gpu-vram-latency" not in message


def test_a_link_that_stays_at_gen_1_is_warned_of(tmp_path):
    add_cpu_slot(tmp_path / "sys", link=(GEN1, 16))
    assert "link_slow" in warning_codes(run(tmp_path, DISCRETE, "cpu-host-latency", validate=False).result)


def test_a_radeon_shows_the_link_of_its_slot_and_its_bridges_are_no_hop(tmp_path):
    """ilya-zlobintsev/LACT 334"""
    slot_link, inner_link = ("8.0 GT/s PCIe", 4), (GEN4, 16)
    upstream = f"0000:00:01.1/{CPU_SLOT}"
    add(tmp_path / "sys", "0000:00:01.1", "1022:14db", link=slot_link)
    add(tmp_path / "sys", upstream, "1002:1478", link=slot_link, maximum=inner_link)
    add(tmp_path / "sys", f"{upstream}/0000:02:00.0", "1002:1479", link=inner_link)
    add(tmp_path / "sys", f"{upstream}/0000:02:00.0/0000:03:00.0", RADEON["pci_id"], "0300", inner_link)
    slot = run(tmp_path, {**RADEON, "address": "0000:03:00.0"}, "cpu-host-latency").result["slot"]
    assert (slot["attachment"], slot["chipset_hops"], slot["switch_hops"]) == ("cpu", 0, 0)
    assert (slot["link"]["address"], slot["link"]["load"]) == (CPU_SLOT, {"speed_gts": 8, "width": 4})


def test_samples_in_two_clusters_are_marked_unstable(tmp_path):
    """NVIDIA/gdrcopy 243"""
    stalls = [{"kind": "stall", "phase": "sampling", "step": step, "one_in": 3} for step in ("short", "long")]
    done = simulating.run(tmp_path, simulating.desktop(*stalls, host_load_ns=4500), "gpu-host-latency")
    assert "unstable" in warning_codes(done["gpu-host-latency"]) and "two clusters" in done.stdout
    percentiles = done["gpu-host-latency"]["headline"]["percentiles"]
    assert (percentiles["p50"], percentiles["p99"]) == pytest.approx((4500, 15 * 4500), rel=1e-3)


def test_what_cannot_run_has_a_status_and_a_reason_and_no_zero(tmp_path):
    """nihui/vkpeak 19"""
    gpu = {**DISCRETE, "memory_types": DISCRETE["memory_types"][:4], "queue_families": [(UNIVERSAL, 1, 64)]}
    done = run(tmp_path, gpu, "cpu-vram-latency", "upload-cpu", "doorbell", "duplex-dma")
    for benchmark in done.result["benchmarks"]:
        check_no_figure(benchmark, "skipped")
        (line,) = [line for line in done.stdout.splitlines() if line.startswith(benchmark["name"])]
        assert "skipped" in line and "0.0" not in line


def test_vram_that_the_cpu_reads_at_cache_speed_is_flagged(tmp_path):
    """NVIDIA/nvbandwidth 37. A posed GPU's VRAM really is host memory."""
    reads = run(tmp_path, SMALL_BAR, "cpu-vram-latency")["cpu-vram-latency"]
    assert (reads["memory"]["type"], reads["memory"]["heap"]) == (0, 2)
    assert "vram_at_cache_speed" in warning_codes(reads)


def test_buffers_hold_data_and_its_checksum_is_verified(tmp_path):
    """krrishnarraj/clpeak 62"""
    gpu = {**SOFTWARE, "workgroup_ns": 150_000}
    sources = run(tmp_path, gpu, "gpu-host-bandwidth", injected=TRACE).notes("source")
    sources += run(tmp_path, SOFTWARE, "upload-dma", "download-shader", injected=TRACE).notes("source")
    assert {(note["work"], note["zero"]) for note in sources} == {("read", "0"), ("copy", "0"), ("shader_copy", "0")}

    done = run(tmp_path, gpu, "gpu-host-bandwidth", injected=fault("corrupt", "pattern"), validate=False, code=1)
    check_no_figure(done["gpu-host-bandwidth"], reason="checksum")
