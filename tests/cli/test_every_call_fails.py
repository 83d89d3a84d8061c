"""Fails the Nth Vulkan call that can fail, for every N of a short run on a simulated GPU.

The other benchmarks make the same kinds of call, hundreds of times each. To fail every one of those, on a posed
discrete GPU, name them:  SLOTBENCH_FAIL_EVERY_CALL="upload-dma duplex-dma"
"""
import os
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import ROOT
from posed_gpus import DISCRETE, SOFTWARE
from posing import DEVICE_LOST, OUT_OF_HOST_MEMORY, TRACE, check_no_figure, fault, start, value_of, warning_codes

NAMED = os.environ.get("SLOTBENCH_FAIL_EVERY_CALL", "").split()
BENCHMARKS = NAMED or ["cpu-vram-latency", "gpu-host-latency", "cpu-host-latency"]
# The slower the GPU, the fewer submissions it takes to calibrate.
GPU = DISCRETE if NAMED else {**SOFTWARE, "vram_load_ns": SOFTWARE["host_load_ns"]}
OPENING_CALLS = {"vkCreateInstance", "vkEnumeratePhysicalDevices", "vkEnumerateDeviceExtensionProperties",
                 "vkCreateDevice"}
CALLS_THAT_REPORT_A_LOSS = {"vkQueueSubmit", "vkWaitForFences", "vkGetQueryPoolResults"}
CALLS_OF_DMA_ALONE = {"vkCreateImage", "vkBindImageMemory"}


def run_with(folder, injected):
    folder.mkdir()
    return start(folder, GPU, *BENCHMARKS, injected=injected, validate=False).finish(code=None)


@pytest.fixture(scope="module")
def clean_run(tmp_path_factory):
    done = run_with(tmp_path_factory.mktemp("calls") / "clean", TRACE)
    assert done.code == 0, done.said
    return done


def check_unharmed(benchmark, clean):
    if clean["status"] == "skipped" or benchmark["name"] == "loaded-latency":
        assert benchmark["status"] != "failed", benchmark
    elif clean["clock"] == "gpu_timestamp":
        assert value_of(benchmark) == pytest.approx(value_of(clean), rel=0.01)
    else:
        assert value_of(benchmark) > 0


def check_outcome(done, result, clean_benchmarks):
    if NAMED and not done.notes("fault"):  # a warm-up lasts a set time, so such runs differ in length
        assert done.code == 0
        return
    (struck,) = done.notes("fault")
    if done.code == 0:  # the trial of imported memory was struck, and the run did without
        assert any("copied_through_cache" in warning_codes(each) for each in done.result["benchmarks"])
        return
    assert "slotbench: " in done.said
    assert not list(done.folder.glob(".*")), "a draft was left behind"
    if struck["benchmark"] is None:
        assert done.code == (3 if struck["on"] in OPENING_CALLS else 1)
        assert not (done.folder / "result.json").exists()
        return

    assert done.code == 1
    benchmarks = done.result["benchmarks"]
    assert [each["name"] for each in benchmarks] == BENCHMARKS
    failed_at = BENCHMARKS.index(struck["benchmark"])
    device_is_gone = result == DEVICE_LOST or struck["on"] == "vkWaitForFences"
    for index, (benchmark, clean) in enumerate(zip(benchmarks, clean_benchmarks)):
        if index == failed_at or (index > failed_at and device_is_gone):
            check_no_figure(benchmark)
        else:
            check_unharmed(benchmark, clean)


def test_the_run_makes_every_call_that_slotbench_checks(clean_run):
    sources = "".join(path.read_text() for path in (ROOT / "src").rglob("*.[ch]pp"))
    checked = set(re.findall(r'"(vk[A-Z]\w+)"', sources)) | OPENING_CALLS | CALLS_THAT_REPORT_A_LOSS
    assert {"vkCreateComputePipelines", *CALLS_OF_DMA_ALONE} <= checked, "the search missed the Vulkan sources"
    assert NAMED or checked - CALLS_OF_DMA_ALONE <= {note["name"] for note in clean_run.notes("call")}


@pytest.mark.parametrize("call", sorted(CALLS_OF_DMA_ALONE))
def test_the_calls_that_the_run_lacks_fail_as_cleanly(tmp_path, call):
    injected = fault("fail", call, result=OUT_OF_HOST_MEMORY)
    done = start(tmp_path, DISCRETE, "upload-dma", "cpu-host-latency", injected=injected, validate=False).finish(code=1)
    check_no_figure(done["upload-dma"], reason=call)
    assert value_of(done["cpu-host-latency"]) > 0


@pytest.mark.parametrize("result", [OUT_OF_HOST_MEMORY, DEVICE_LOST], ids=["out of memory", "device lost"])
def test_whichever_call_fails_what_was_finished_is_kept_and_nothing_else(tmp_path, clean_run, result):
    calls = [note["name"] for note in clean_run.notes("call")]
    numbers = [n for n, call in enumerate(calls, 1) if result != DEVICE_LOST or call in CALLS_THAT_REPORT_A_LOSS]
    clean_benchmarks = clean_run.result["benchmarks"]

    def what_went_wrong(number):
        try:
            done = run_with(tmp_path / str(number), fault("fail", at=number, result=result))
            check_outcome(done, result, clean_benchmarks)
        except AssertionError as error:
            return f"call {number} ({calls[number - 1]}): {error}"
        return None

    with ThreadPoolExecutor(2) as pool:
        wrong = [each for each in pool.map(what_went_wrong, numbers) if each]
    print(f"failed {len(numbers)} of {len(calls)} calls")
    assert numbers and not wrong, "\n".join(wrong)
