"""Vulkan calls that fail or misbehave, on lavapipe under tests/layer. None may become a figure."""
import pytest

from posed_gpus import DISCRETE, LOCAL, SOFTWARE, UNIVERSAL
from posing import (ALWAYS, DEVICE_LOST, MAP_FAILED, NOT_READY, OUT_OF_DEVICE_MEMORY, OUT_OF_HOST_MEMORY, TIMEOUT,
                    check_no_figure, fault, run, value_of)

LOAD_NS = SOFTWARE["vram_load_ns"]  # all of its memory is device-local
SLOW_WORKGROUPS = {**SOFTWARE, "workgroup_ns": 150_000}  # so that a read benchmark asks lavapipe for little


@pytest.mark.parametrize("bits, period_ns", [(36, 52.08), (36, 83.333), (32, 1), (64, 0.25), (64, 1.9)])
def test_a_wrapping_counter_with_a_fractional_period_gives_the_true_time(tmp_path, bits, period_ns):
    gpu = {**SOFTWARE, "queue_families": [(UNIVERSAL, 1, bits)], "period_ns": period_ns}
    latency = run(tmp_path, gpu, "gpu-host-latency")["gpu-host-latency"]
    assert latency["clock"] == "gpu_timestamp"
    assert value_of(latency) == pytest.approx(LOAD_NS, rel=1e-3)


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
               injected=fault("fail", call, times=ALWAYS, result=result))
    assert value_of(done["cpu-host-latency"]) > 0
    check_no_figure(done["gpu-host-latency"], reason=words)
    check_no_figure(done["gpu-vram-latency"], reason="not run")


@pytest.mark.parametrize("call, result", [("vkQueueSubmit", OUT_OF_HOST_MEMORY), ("vkWaitForFences", TIMEOUT)])
def test_a_failure_on_one_queue_while_the_other_works_frees_nothing_in_use(tmp_path, call, result):
    two_queues = {**SOFTWARE, "queue_families": DISCRETE["queue_families"]}
    beside_another = fault("fail", call, result=result, unfinished=1 if call == "vkQueueSubmit" else 2)
    done = run(tmp_path, two_queues, "duplex-dma", injected=beside_another, code=1)
    check_no_figure(done["duplex-dma"])


def test_a_refused_buffer_for_a_large_message_costs_that_size_alone(tmp_path):
    gpu = {**SOFTWARE, "heaps": [(4096, LOCAL)], "largest_allocation_bytes": 256 << 20, "copy_gb_per_s": 0.1}
    upload = run(tmp_path, gpu, "upload-dma", "--sizes", "64K,512M", validate=False)["upload-dma"]
    assert value_of(upload) > 0
    assert [point["status"] for point in upload["points"]] == ["measured", "skipped"]


@pytest.mark.parametrize("benchmark, kind, work", [
    ("upload-dma", "drop", "copy"), ("upload-dma", "corrupt", "copy"), ("gpu-host-bandwidth", "corrupt", "pattern"),
    ("cpu-vram-latency", "drop", "write_chain"),
])
def test_the_real_shaders_see_work_that_went_wrong(tmp_path, benchmark, kind, work):
    gpu = SLOW_WORKGROUPS if benchmark == "gpu-host-bandwidth" else SOFTWARE
    done = run(tmp_path, gpu, benchmark, injected=fault(kind, work, times=ALWAYS), validate=False, code=1)
    check_no_figure(done[benchmark], reason="no figure is given")
