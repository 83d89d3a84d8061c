"""slotbench on simulated GPUs of each kind, under the validation layer."""
import json

import pytest

from harness import load_result
from posed_gpus import (APU, CHIPSET_SLOT, COMPUTE, CPU_SLOT, DISCRETE, INTEGRATED, RADEON, SMALL_BAR, SOFTWARE,
                        TRANSFER, UNIVERSAL, add_chipset_slot, add_cpu_slot)
from posing import BRIEF, INITIALIZATION_FAILED, Run, check_no_figure, fault, run, value_of, warning_codes

SECOND_CARD = {**DISCRETE, "name": "Posed second", "address": CHIPSET_SLOT, "host_load_ns": 5000}


def test_validation_checks_the_posed_device_and_its_messages_fail_a_test(tmp_path):
    # Lavapipe itself allows 128 bytes, so only a validation layer above the posing one can object.
    with pytest.raises(AssertionError, match="VUID-VkPushConstantRange-size"):
        run(tmp_path, {**SOFTWARE, "push_constant_bytes": 64}, "gpu-host-latency", code=None)


def test_an_object_that_is_never_destroyed_fails_a_test(tmp_path):
    with pytest.raises(AssertionError, match="never destroyed what vkCreateFence made"):
        run(tmp_path, SOFTWARE, "cpu-host-latency", injected=fault("drop", "vkDestroyFence"), validate=False)


def test_a_discrete_gpu_has_its_host_memory_and_its_vram_told_apart(tmp_path):
    done = run(tmp_path, DISCRETE, "gpu-host-latency", "gpu-vram-latency", "--sizes", "16K")
    device = done.result["device"]
    assert (device["type"], device["address"], device["crosses_pcie"]) == ("discrete", CPU_SLOT, True)
    assert done.result["source"] == "simulated" and "no_pcie_link" not in warning_codes(done.result)
    for name, load_ns, memory_type in (("gpu-host-latency", 4000, 3), ("gpu-vram-latency", 1500, 1)):
        assert value_of(done[name]) == pytest.approx(load_ns, rel=1e-3)
        assert [point["value"] for point in done[name]["points"]] == [pytest.approx(load_ns, rel=1e-3)]
        assert (done[name]["memory"]["type"], done[name]["clock"]) == (memory_type, "gpu_timestamp")


def test_write_combined_memory_is_used_when_asked_for_and_skipped_where_there_is_none(tmp_path):
    arguments = ("gpu-host-latency", "--host-memory", "write-combined")
    assert run(tmp_path, DISCRETE, *arguments)["gpu-host-latency"]["memory"]["type"] == 2
    only_cached = {**DISCRETE, "memory_types": DISCRETE["memory_types"][3:]}
    check_no_figure(run(tmp_path, only_cached, *arguments)["gpu-host-latency"], "skipped", "write-combined")


def test_vram_is_refused_as_host_memory(tmp_path):
    assert "not coherent host memory" in run(tmp_path, DISCRETE, "--memory-type", 4, code=2).said


def test_copies_go_to_the_transfer_only_queues(tmp_path):
    families = [(UNIVERSAL, 1, 64), (COMPUTE, 2, 64), (TRANSFER, 2, 36)]
    done = run(tmp_path, {**DISCRETE, "queue_families": families}, "download-dma", "duplex-dma")
    assert value_of(done["download-dma"]) == pytest.approx(DISCRETE["copy_gb_per_s"], rel=0.01)
    assert done["download-dma"]["clock"] == "gpu_timestamp"
    assert 0 < value_of(done["duplex-dma"]) <= 2 * DISCRETE["copy_gb_per_s"]
    assert done["download-dma"]["queue"] == {"family": 2, "transfer_only": True}
    # Its pair is chosen by a race, which on lavapipe any queue can win. test_simulator.py checks the choice.
    assert done["duplex-dma"]["queue"]["transfer_only"] == (done["duplex-dma"]["queue"]["family"] == 2)


def test_a_transfer_queue_without_timestamps_is_timed_by_the_host(tmp_path):
    gpu = {**DISCRETE, "queue_families": [(UNIVERSAL, 1, 64), (TRANSFER, 1, 0)]}
    upload = run(tmp_path, gpu, "upload-dma")["upload-dma"]
    assert (upload["clock"], upload["queue"]["transfer_only"]) == ("host", True)
    assert 0 < value_of(upload) <= DISCRETE["copy_gb_per_s"]


def test_a_gpu_with_no_transfer_queue_claims_no_copy_engine(tmp_path):
    duplex = run(tmp_path, RADEON, "duplex-dma")["duplex-dma"]
    assert value_of(duplex) > 0 and not duplex["queue"]["transfer_only"]
    assert any("copy engine" in warning["message"] for warning in duplex["warnings"])


def test_a_soak_recovers_the_posed_speed(tmp_path):
    soak = run(tmp_path, DISCRETE, "--soak", 0.1)["soak"]
    assert 0 < value_of(soak) <= 2 * DISCRETE["copy_gb_per_s"] and soak["data_errors"] == 0


@pytest.mark.parametrize("gpu", [INTEGRATED, APU], ids=["one heap", "two heaps"])
def test_an_integrated_gpu_is_said_to_cross_no_link(tmp_path, gpu):
    done = run(tmp_path, gpu, "gpu-host-latency", "cpu-vram-latency")
    assert done.result["device"]["crosses_pcie"] is False
    assert "no_pcie_link" in warning_codes(done.result) and "No PCIe link was measured" in done.stdout
    assert "host_cached" in done["gpu-host-latency"]["memory"]["flags"]
    assert "vram_at_cache_speed" not in warning_codes(done["cpu-vram-latency"])


def test_the_memory_budget_limits_a_sweep_and_shows_what_others_hold(tmp_path):
    done = run(tmp_path, {**SMALL_BAR, "budgets_mib": [8000, 192, 16]}, "cpu-vram-latency", "--sizes", "1M,16M")
    assert [point["status"] for point in done["cpu-vram-latency"]["points"]] == ["measured", "skipped"]
    assert done.result["device"]["vram_held_by_others_bytes"] == 192 << 20


def test_a_budget_of_zero_is_a_full_heap_and_not_an_unknown_one(tmp_path):
    done = run(tmp_path, {**RADEON, "budgets_mib": [0, 192]}, "download-cpu", validate=False)
    check_no_figure(done["download-cpu"], "skipped", "other programs hold most of its VRAM")
    assert "vram_in_use" in warning_codes(done.result)


@pytest.mark.parametrize("arguments", [(), ("--device", CPU_SLOT)])
def test_a_card_that_direct3d_also_lists_is_measured_through_its_own_driver(tmp_path, arguments):
    dozen = {**DISCRETE, "name": "Microsoft Direct3D12 (Posed)", "driver_id": 23}
    done = run(tmp_path, [dozen, DISCRETE], "cpu-host-latency", *arguments, validate=False)
    assert done.result["device"]["name"] == DISCRETE["name"]


def test_devices_lists_every_gpu_and_why_one_is_unusable(tmp_path):
    no_compute = {**SECOND_CARD, "queue_families": [(TRANSFER, 1, 64)]}
    done = Run(tmp_path, [no_compute, INTEGRATED, DISCRETE], "devices", "--json").finish()
    listed = [(each["address"], each["default"], bool(each["unusable_because"]))
              for each in json.loads(done.stdout)["devices"]]
    assert listed == [(CHIPSET_SLOT, False, True), (INTEGRATED["address"], False, False), (CPU_SLOT, True, False)]


@pytest.mark.parametrize("wish", ["2", "0e:00.0", "SECOND"])
def test_the_device_that_is_named_is_the_one_measured(tmp_path, wish):
    add_cpu_slot(tmp_path / "sys")
    add_chipset_slot(tmp_path / "sys")
    done = run(tmp_path, [INTEGRATED, DISCRETE, SECOND_CARD], "gpu-host-latency", "--device", wish)
    assert (done.result["device"]["name"], done.result["slot"]["attachment"]) == ("Posed second", "chipset")
    assert value_of(done["gpu-host-latency"]) == pytest.approx(SECOND_CARD["host_load_ns"], rel=1e-3)


def run_on_all(folder, code, **options):
    add_cpu_slot(folder / "sys")
    add_chipset_slot(folder / "sys")
    Run(folder, [DISCRETE, INTEGRATED, SECOND_CARD], "run", "gpu-host-latency", *BRIEF, "--sysfs", "sys", "--device",
        "all", **options).finish(code)
    results = [load_result(path) for path in folder.glob("results/*/*.json")]
    return sorted((each["device"]["address"], round(value_of(each["benchmarks"][0]))) for each in results)


def test_all_devices_means_a_file_for_each_discrete_gpu(tmp_path):
    assert run_on_all(tmp_path, 0) == [(CPU_SLOT, 4000), (CHIPSET_SLOT, 5000)]


def test_with_all_devices_a_card_that_vulkan_lacks_is_named_in_the_results(tmp_path):
    add_cpu_slot(tmp_path / "sys")
    add_chipset_slot(tmp_path / "sys")
    Run(tmp_path, DISCRETE, "run", "cpu-host-latency", *BRIEF, "--sysfs", "sys", "--device", "all").finish()
    (result,) = map(load_result, tmp_path.glob("results/*/*.json"))
    assert [CHIPSET_SLOT in each["message"] for each in result["warnings"] if each["code"] == "gpu_unseen"] == [True]


def test_a_gpu_that_will_not_open_leaves_the_next_its_turn(tmp_path):
    refusal = fault("fail", "vkCreateDevice", result=INITIALIZATION_FAILED)
    assert run_on_all(tmp_path, 1, injected=refusal) == [(CHIPSET_SLOT, 5000)]


@pytest.mark.parametrize("gpus, arguments, code, words", [
    ([], (), 3, "no device"),
    ([INTEGRATED], ("--device", "discrete"), 3, "no discrete device"),
    ([{**SOFTWARE, "queue_families": [(TRANSFER, 1, 64)]}], (), 3, "usable"),
    ([DISCRETE, SECOND_CARD], ("--device", "posed"), 2, "more than one"),
    ([DISCRETE], ("--expect-gpus", 2), 4, "2"),
])
def test_a_wish_that_no_gpu_meets_is_one_error_and_no_file(tmp_path, gpus, arguments, code, words):
    done = run(tmp_path, gpus, *arguments, code=code)
    assert words in done.said and len(done.said.splitlines()) == 1
    assert not (tmp_path / "result.json").exists()
