"""Which host memory and which commands the DMA benchmarks use, on simulated GPUs with a stand-in for libcuda."""
import pytest

from posed_gpus import DISCRETE, RADEON
from posing import ALWAYS, OUT_OF_HOST_MEMORY, TRACE, check_no_figure, fault, run, value_of, warning_codes

COPY_RATE = pytest.approx(DISCRETE["copy_gb_per_s"], rel=0.01)
NVK = {**DISCRETE, "driver_id": 24}
QUICKER_BY_IMAGE = {**DISCRETE, "copy_gb_per_s": 4, "image_speedup": 1.25}


def test_on_nvidia_only_the_copy_engines_get_uncached_memory(tmp_path):
    done = run(tmp_path, DISCRETE, "download-dma", "duplex-dma", "download-shader", "--numa", 0)
    assert [each["memory"].get("imported_from") for each in done.result["benchmarks"]] == ["cuda", "cuda", None]
    assert value_of(done["download-dma"]) == COPY_RATE
    assert "copied_through_cache" not in warning_codes(done["download-dma"])
    assert {note["node"] for note in done.notes("cuda_pages")} == {"0"}
    assert done["download-dma"]["memory"]["numa_node"] == 0


@pytest.mark.parametrize("gpu, arguments", [
    (RADEON, ()), (NVK, ()), (DISCRETE, ("--memory-type", 3)), (DISCRETE, ("--host-memory", "write-combined")),
])
def test_other_makers_and_the_users_own_choice_never_call_cuda(tmp_path, gpu, arguments):
    done = run(tmp_path, gpu, "upload-dma", *arguments, validate=False)
    assert "imported_from" not in done["upload-dma"]["memory"] and not done.notes("cuda_pages")
    assert "copied_through_cache" not in warning_codes(done["upload-dma"])


def check_fell_back(upload, cause):
    assert value_of(upload) == COPY_RATE and "imported_from" not in upload["memory"]
    (message,) = [each["message"] for each in upload["warnings"] if each["code"] == "copied_through_cache"]
    assert cause in message


@pytest.mark.parametrize("call", ["cuInit", "cuMemCreate", "cuMemExportToShareableHandle"])
def test_without_cuda_the_copies_use_vulkans_memory_and_say_why(tmp_path, call):
    check_fell_back(run(tmp_path, DISCRETE, "upload-dma", injected={"cuda_fails": call})["upload-dma"], call)


@pytest.mark.parametrize("imports", [1, 2], ids=["the trial", "the buffer after a good trial"])
def test_a_refused_import_falls_back_too(tmp_path, imports):
    trace = run(tmp_path, DISCRETE, "upload-dma", injected=TRACE, validate=False).stderr
    calls = "".join(trace.split("cuda_pages")[:imports])
    refusal = fault("fail", "vkAllocateMemory", at=calls.count("name=vkAllocateMemory") + 1, result=OUT_OF_HOST_MEMORY)
    check_fell_back(run(tmp_path, DISCRETE, "upload-dma", injected=refusal)["upload-dma"], "could not allocate")


@pytest.mark.parametrize("name", ["upload-dma", "download-dma"])
def test_large_messages_go_as_images_where_that_is_faster(tmp_path, name):
    copies = run(tmp_path, QUICKER_BY_IMAGE, name, "--sizes", "4M,8M,8196K")[name]
    assert copies["copied_as_images"] and value_of(copies) == pytest.approx(5, rel=0.01)
    assert [point["value"] for point in copies["points"]] == pytest.approx([4, 5, 4], rel=0.01)


@pytest.mark.parametrize("change", [{"image_speedup": 0.8}, {"types_unfit_for_images": 1 << 1}])
def test_images_that_are_slower_or_do_not_fit_the_memory_are_not_used(tmp_path, change):
    upload = run(tmp_path, {**QUICKER_BY_IMAGE, **change}, "upload-dma")["upload-dma"]
    assert "copied_as_images" not in upload and value_of(upload) == pytest.approx(4, rel=0.01)


@pytest.mark.parametrize("kind", ["drop", "corrupt"])
def test_an_image_copy_that_goes_wrong_gives_no_figure(tmp_path, kind):
    done = run(tmp_path, QUICKER_BY_IMAGE, "upload-dma", injected=fault(kind, "image_copy", times=ALWAYS), code=1)
    check_no_figure(done["upload-dma"], reason="test pattern")


def test_on_a_link_too_slow_to_tell_them_apart_images_are_not_chosen(tmp_path):
    upload = run(tmp_path, {**QUICKER_BY_IMAGE, "copy_gb_per_s": 1}, "upload-dma", validate=False)["upload-dma"]
    assert "copied_as_images" not in upload and value_of(upload) == pytest.approx(1, rel=0.01)
