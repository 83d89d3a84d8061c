"""The CUDA back end, on the stand-in driver of tests/cuda. That runs the kernels' source, not the PTX."""
import json
import re

import pytest

import harness
import posing
from posed_gpus import CPU_SLOT, DISCRETE, add_cpu_slot
from posing import check_no_figure, value_of
from simulating import desktop, device, server, simulate

pytestmark = pytest.mark.skipif(not (harness.BUILD / "generated/kernels.ptx").exists(),
                                reason="this build has no CUDA, for want of clang")

NEED_MAPPED_VRAM = {"cpu-vram-latency", "upload-cpu", "download-cpu", "doorbell"}
SHORT_RUN = ("gpu-host-latency", "gpu-host-bandwidth")
# A release that fails frees nothing, and a lost device's memory is left alone on purpose, since freeing it could hang.
MEMORY_IS_KEPT = {"ASAN_OPTIONS": harness.SANITIZER_SETTINGS["ASAN_OPTIONS"] + ":detect_leaks=0"}


def without_vulkan(gpus=CPU_SLOT, env=None, **settings):
    return {**harness.NO_VULKAN, "VK_INSTANCE_LAYERS": "", "STAND_IN_GPUS": gpus, **(env or {}),
            **{f"STAND_IN_{name.upper()}": str(value) for name, value in settings.items()}}


def run(folder, *arguments, code=0, **settings):
    add_cpu_slot(folder / "sys")
    return posing.start(folder, [], *arguments, env=without_vulkan(**settings)).finish(code)


def check(folder, *arguments, code, **settings):
    add_cpu_slot(folder / "sys")
    return posing.Run(folder, [], "check", "--quick", "--sysfs", "sys", "--json", *arguments,
                      env=without_vulkan(**settings)).finish(code)


def words_of(text):
    return " ".join(text.split())


def listed(done):
    return [(each["index"], each["api"], each["address"]) for each in json.loads(done.stdout)["devices"]]


def test_without_vulkan_every_benchmark_runs_that_needs_no_mapped_vram(tmp_path):
    done = run(tmp_path)
    assert "Vulkan cannot see GPU 0, so slotbench reaches it through CUDA." in done.stdout
    card = done.result["device"]
    assert (card["api"], card["address"], card["id"]) == ("cuda", CPU_SLOT, DISCRETE["pci_id"])
    assert len(done.result["benchmarks"]) >= 15
    for each in done.result["benchmarks"]:
        if each["name"] in NEED_MAPPED_VRAM:
            check_no_figure(each, "skipped", "CUDA cannot map VRAM")
        elif each["name"] == "loaded-latency":  # its kernel passed the checks, but the stand-in has one thread
            check_no_figure(each, "skipped", "side by side")
        else:
            assert value_of(each) > 0
    assert done["upload-dma"]["queue"]["transfer_only"]


def test_a_quick_upload_and_download_by_dma_pin_their_memory_once(tmp_path):
    done = run(tmp_path, "upload-dma", "download-dma", roomy=1)
    assert value_of(done["upload-dma"]) > 0 and value_of(done["download-dma"]) > 0
    assert len(done.notes("large_pinning")) == 1


def test_the_kernels_also_pass_the_checks_of_a_curve(tmp_path):
    add_cpu_slot(tmp_path / "sys")
    done = posing.Run(tmp_path, [], "run", "gpu-vram-latency", "gpu-vram-bandwidth", "download-shader",
                      "--sizes", "20K,1M", "--precision", 50, "--sysfs", "sys", "--output", "result.json",
                      env=without_vulkan()).finish()
    for each in done.result["benchmarks"]:
        assert [point["value"] > 0 for point in each["points"]] == [True, True]


def test_check_works_without_vulkan(tmp_path):
    done = check(tmp_path, code=None)  # the CPU is a slow GPU, or a busy one
    (card,) = json.loads(done.stdout)["gpus"]
    assert card["result"]["device"]["api"] == "cuda" and "through CUDA" in done.said
    assert all(value_of(each) > 0 for each in card["result"]["benchmarks"])


@pytest.mark.parametrize("settings, outcome", [
    ({}, ("measured", None)), ({"corrupts": "copy"}, ("failed", "wrong_data")), ({"no_peers": 1}, ("skipped", None)),
])
def test_the_child_process_of_check_copies_directly_between_two_cards(settings, outcome):
    cards = [CPU_SLOT, "0000:02:00.0"]
    done = harness.slotbench("direct-copies", ",".join(f"{card}=1000" for card in cards), "0=1",
                             env=without_vulkan(",".join(cards), **settings))
    pair = json.loads(done.stdout.splitlines()[-1])
    assert (pair["status"], pair.get("failure")) == outcome


@pytest.mark.parametrize("name, fault, work, reason", [
    ("gpu-host-latency", "drops", "Chase_1", "was not completed"),
    ("gpu-host-latency", "corrupts", "Chase_1", "a chase ended on word"),
    ("gpu-host-bandwidth", "drops", "Read_0", "not every workgroup"),
    ("gpu-host-bandwidth", "drops", "Pattern_0", "test pattern"),
    ("upload-dma", "corrupts", "copy", "test pattern"),
    ("upload-shader", "drops", "Copy_0", "test pattern"),
    ("tail-latency", "drops", "Tail_1", "was not completed"),
    ("loaded-latency", "drops", "Loaded_1", "was not completed"),
])
def test_work_that_goes_wrong_gives_no_figure(tmp_path, name, fault, work, reason):
    check_no_figure(run(tmp_path, name, code=1, **{fault: work})[name], reason=reason)


def test_a_hang_ends_the_run_and_nothing_then_waits_for_it(tmp_path):
    done = run(tmp_path, "gpu-host-latency", "gpu-host-bandwidth", "upload-dma", code=1, hangs="Read_0",
               env=MEMORY_IS_KEPT)
    assert value_of(done["gpu-host-latency"]) > 0
    check_no_figure(done["gpu-host-bandwidth"], reason="did not finish its work in 10 s")
    check_no_figure(done["upload-dma"], reason="the device was lost")


def test_whichever_call_fails_it_is_named_and_no_figure_comes_of_it(tmp_path):
    counts = {note["name"]: int(note["count"]) for note in run(tmp_path / "clean", *SHORT_RUN).notes("cuda_call")}
    declared = set(re.findall(r'\{"(cu\w+)"\}', (harness.ROOT / "src/gpu/cuda/driver_api.hpp").read_text()))
    tested_elsewhere = {"cuGetErrorName", "cuDeviceCanAccessPeer", "cuCtxEnablePeerAccess", "cuCtxDisablePeerAccess",
                        "cuMemGetAllocationGranularity", "cuMemCreate", "cuMemExportToShareableHandle", "cuMemRelease"}
    assert counts.keys() == declared - tested_elsewhere
    releases = {"cuMemFree_v2", "cuMemFreeHost", "cuDevicePrimaryCtxRelease_v2"}
    in_other_words = {"cuModuleLoadDataEx": "refused the PTX", "cuStreamQuery": "the device was lost"}

    for call, count in counts.items():
        for at in sorted({1, min(count, 5)}):
            env = MEMORY_IS_KEPT if call in releases or call == "cuStreamQuery" else None
            done = run(tmp_path / f"{call}-{at}", *SHORT_RUN, code=None, fails=call, at=at, env=env)
            (struck,) = done.notes("fault")
            if call in releases:
                assert done.code == 0, (call, at, done.said)
                continue
            said = words_of(done.said)
            assert call.removesuffix("_v2") in said or in_other_words.get(call, call) in said, (call, at, said)
            assert "CUDA_ERROR_UNKNOWN" in said, (call, at, said)
            if struck["benchmark"] is None:
                assert done.code == 3 and not (done.folder / "result.json").exists(), (call, at, said)
            else:
                assert done.code == 1, (call, at, said)
                check_no_figure(done[struck["benchmark"]])


@pytest.mark.parametrize("api", ["auto", "cuda"])
@pytest.mark.parametrize("settings, cause", [
    ({"fails": "cuInit", "status": 100, "env": {"CUDA_VISIBLE_DEVICES": ""}}, "CUDA_VISIBLE_DEVICES"),
    ({"fails": "cuInit", "status": 803}, "kernel driver differ in version"),
    ({"fails": "cuModuleLoadDataEx", "status": 218}, "refused the PTX of slotbench's kernels (CUDA_ERROR_INVALID_PTX: "
                                                     "line 9: no good)"),
    ({"fails": "cuDevicePrimaryCtxRetain", "status": 46, "compute_mode": 3}, "exclusive mode"),
    ({"compute_mode": 2}, "compute mode is Prohibited"),
    ({"env": {"CUDA_LAUNCH_BLOCKING": "1"}}, "CUDA_LAUNCH_BLOCKING"),
])
def test_a_gpu_that_cuda_cannot_use_gets_its_cause(tmp_path, api, settings, cause):
    assert cause in words_of(run(tmp_path, "--api", api, code=3, **settings).said)


@pytest.mark.parametrize("settings, code", [
    ({"fails": "cuDevicePrimaryCtxRetain", "status": 46, "compute_mode": 3}, 5),
    ({"fails": "cuModuleLoadDataEx", "status": 218}, 5),
    ({"env": {"CUDA_LAUNCH_BLOCKING": "1"}}, 5),
    ({"fails": "cuDevicePrimaryCtxRetain"}, 4),
])
def test_a_gpu_that_will_not_open_is_at_fault_only_if_nothing_else_explains_it(tmp_path, settings, code):
    check(tmp_path, code=code, **settings)


def test_a_card_that_cuda_is_not_meant_to_see_is_no_fault(tmp_path):
    def checked(*arguments, code, env=None):
        done = simulate(tmp_path, machine, "check", "--quick", "--json", *arguments, code=code, env=env)
        return [each["address"] for each in json.loads(done.stdout)["gpus"]]

    first, second = "0000:03:00.0", "0000:04:00.0"
    machine = server(1, api="cuda")
    device(machine, first)["gpu"]["state"] = "dead"  # to CUDA, a hidden card is just as absent
    assert checked(code=4) == [first, second]
    assert checked(code=4, env={"CUDA_VISIBLE_DEVICES": "0,1"}) == [first, second]
    assert checked(code=0, env={"CUDA_VISIBLE_DEVICES": "0"}) == [second]  # CUDA counts the fastest card first
    assert checked("--device", first, code=5, env={"CUDA_VISIBLE_DEVICES": "1"}) == [first]

    machine = server(1)
    device(machine, first)["id"] = "1002:744c"
    assert checked("--api", "cuda", code=0) == [second]


def test_an_empty_list_of_visible_devices_is_named(tmp_path):
    done = harness.slotbench("devices", code=3, env=without_vulkan(fails="cuInit", status=100,
                                                                   env={"CUDA_VISIBLE_DEVICES": ""}))
    assert "CUDA_VISIBLE_DEVICES is set and empty" in words_of(done.stderr)


def test_a_missing_driver_and_an_old_one_are_told_apart(tmp_path):
    def said():
        return harness.slotbench("devices", "--api", "cuda", code=3, env={"LD_LIBRARY_PATH": str(tmp_path)}).stderr

    library = tmp_path / "libcuda.so.1"
    library.touch()  # it will not load, and hides any real one
    assert "libcuda.so.1, which comes with NVIDIA's driver, is not installed" in words_of(said())
    library.write_bytes((harness.BUILD / "tests/layer/libkeep_loaded.so").read_bytes())  # it has no function of CUDA's
    assert "driver is too old" in words_of(said())


def test_cudas_cause_is_given_where_vulkan_offers_only_the_cpu(tmp_path):
    add_cpu_slot(tmp_path / "sys")
    mismatch = {"STAND_IN_FAILS": "cuInit", "STAND_IN_STATUS": "803"}
    done = harness.slotbench("run", "--sysfs", "sys", cwd=tmp_path, code=3, env=mismatch)
    assert "kernel driver differ in version" in words_of(done.stderr)


def test_cuda_is_not_started_where_vulkan_sees_every_card(tmp_path):
    add_cpu_slot(tmp_path / "sys")
    done = posing.Run(tmp_path, DISCRETE, "devices", "--json", "--sysfs", "sys", env={"STAND_IN_GPUS": CPU_SLOT})
    assert listed(done.finish()) == [(0, "vulkan", CPU_SLOT)] and not done.notes("cuda_call")


def test_a_card_is_listed_once_whichever_apis_see_it(tmp_path):
    machine = server(1, cards_each=3)
    both, cuda_alone, vulkan_alone = "0000:03:00.0", "0000:04:00.0", "0000:05:00.0"
    device(machine, cuda_alone)["gpu"]["api"] = "cuda"
    device(machine, vulkan_alone)["gpu"]["api"] = "vulkan"
    assert listed(simulate(tmp_path, machine, "devices", "--json")) == [
        (0, "vulkan", both), (1, "vulkan", vulkan_alone), (2, "cuda", cuda_alone)]
    assert listed(simulate(tmp_path, machine, "devices", "--json", "--api", "cuda")) == [
        (0, "cuda", both), (1, "cuda", cuda_alone)]


def test_runs_of_two_apis_are_not_pooled_and_compare_names_the_difference(tmp_path):
    for api in ("vulkan", "cuda"):
        done = simulate(tmp_path, desktop(), "run", "upload-dma", "--quick", "--api", api, "--output", f"{api}.json")
        assert "through CUDA" not in done.stdout  # it was the user's own choice
    compared = json.loads(harness.slotbench("compare", "vulkan.json", "cuda.json", "--json", cwd=tmp_path).stdout)
    assert "api_differs" in json.dumps(compared)


@pytest.mark.parametrize("receiver", ["0000:02:00.0", CPU_SLOT], ids=["two cards", "one card twice"])
def test_the_child_of_check_copies_directly_and_the_data_verifies(receiver):
    done = harness.slotbench("direct-copies", f"{CPU_SLOT}=1,{receiver}=1", "0=1",
                             env=without_vulkan(f"{CPU_SLOT},0000:02:00.0"))
    copy = json.loads(done.stdout.splitlines()[-1])
    assert copy["status"] == "measured" and copy["gb_per_s"] > 0, copy
    assert receiver == CPU_SLOT or (copy["kernel_gb_per_s"] > 0 and copy["latency_ns"] > 0)
