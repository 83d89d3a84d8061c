"""A GPU or a link that something else is using, on the simulator."""
import pytest

from posing import value_of, warning_codes
from simulating import HOST_LOAD_NS, desktop, gpus_of, link_rate, run, server, simulate

NAMES = ["gpu-host-latency", "gpu-vram-latency", "gpu-host-bandwidth", "upload-dma", "upload-shader", "tail-latency"]


def busy(result):
    """The severity of each benchmark's gpu_busy."""
    return {each["name"]: warning["severity"] for each in result["benchmarks"] for warning in each["warnings"]
            if warning["code"] == "gpu_busy"}


def unreliable(result):
    return {name for name, severity in busy(result).items() if severity == "unreliable"}


@pytest.mark.parametrize("neighbour", ["none", "desktop"])
@pytest.mark.parametrize("has_shader_clock", [True, False])
def test_an_idle_gpu_and_an_ordinary_desktop_raise_no_alarm(tmp_path, neighbour, has_shader_clock):
    done = run(tmp_path, desktop(neighbour=neighbour, scatter_ns=30, has_shader_clock=has_shader_clock), *NAMES)
    assert not busy(done.result)
    assert value_of(done["gpu-host-latency"]) == pytest.approx(HOST_LOAD_NS, rel=0.01)
    assert ("gpu_shared" in warning_codes(done["upload-shader"])) == (neighbour == "desktop")


def test_work_on_the_gpu_spoils_whole_dispatches_and_not_single_loads_or_the_copy_engine(tmp_path):
    done = run(tmp_path, desktop(neighbour="compute", has_monitor=False), *NAMES)
    assert busy(done.result).keys() == set(NAMES)
    assert unreliable(done.result) == {"gpu-vram-latency", "gpu-host-bandwidth", "upload-shader"}
    assert done["gpu-host-latency"]["clock"] == "shader_clock"
    assert done["gpu-host-latency"]["headline"]["samples"] == pytest.approx(
        [HOST_LOAD_NS] * len(done["gpu-host-latency"]["headline"]["samples"]), rel=0.01)
    assert value_of(done["upload-dma"]) == pytest.approx(link_rate(16, 16), rel=0.01)


@pytest.mark.parametrize("gpu, arguments", [({"has_shader_clock": False}, ()), ({}, ("--loads", "scalar"))])
def test_without_the_shader_clock_the_latency_beside_other_work_is_marked(tmp_path, gpu, arguments):
    done = run(tmp_path, desktop(neighbour="compute", has_monitor=False, **gpu), "gpu-host-latency", *arguments)
    assert done["gpu-host-latency"]["clock"] == "gpu_timestamp" and unreliable(done.result) == {"gpu-host-latency"}


def test_uploads_spoil_all_that_crosses_the_link(tmp_path):
    done = run(tmp_path, desktop(neighbour="uploads", has_monitor=False), *NAMES)
    assert busy(done.result).keys() == set(NAMES)
    assert unreliable(done.result) == set(NAMES) - {"gpu-vram-latency", "gpu-host-bandwidth"}


def test_a_drive_on_the_same_uplink_is_seen_by_a_run_of_one_transfer(tmp_path):
    machine = server(2)
    gpus_of(machine)[0].update({"class": "0108", "gpu": None, "traffic_gb_per_s": 30})
    assert unreliable(run(tmp_path, machine, "upload-dma", "--device", 0).result) == {"upload-dma"}
    assert not busy(run(tmp_path, machine, "upload-dma", "--device", 1).result)


def test_the_driver_tells_of_another_process_whose_name_is_not_saved(tmp_path):
    done = run(tmp_path, desktop(neighbour="uploads", neighbour_name="trainer"), "upload-dma")
    assert done.result["other_use"] == {
        "utilization_percent": 99, "link_gb_per_s": 20, "processes": 1, "another_slotbench": False}
    assert "trainer" not in (tmp_path / "result.json").read_text()


def test_a_second_slotbench_is_noticed_however_little_it_does(tmp_path):
    done = run(tmp_path, desktop(neighbour="desktop", neighbour_name="slotbench"), "upload-dma")
    assert unreliable(done.result) == {"upload-dma"} and "Another slotbench" in done.stdout


def test_a_latency_that_moves_during_the_run_marks_the_benchmarks_beside_it(tmp_path):
    slower = {"kind": "stall", "benchmark": "activity", "phase": "sampling"}
    done = run(tmp_path, desktop(slower, has_shader_clock=False), "gpu-host-latency", "upload-dma")
    assert busy(done.result) == {"upload-dma": "unreliable"}


def test_a_look_that_fails_is_reported_and_takes_no_figure_with_it(tmp_path):
    done = run(tmp_path, desktop({"kind": "drop", "benchmark": "activity", "phase": "sampling"}), "upload-dma")
    assert value_of(done["upload-dma"]) > 0 and "activity_unknown" in warning_codes(done.result)


def test_damage_in_a_look_is_a_fault_beside_the_figures(tmp_path):
    done = run(tmp_path, desktop({"kind": "corrupt", "benchmark": "activity", "phase": "sampling"}), "upload-dma")
    assert done.result["other_use"]["look_gave_wrong_data"] and "data_errors" in warning_codes(done.result)
    assert value_of(done["upload-dma"]) == pytest.approx(link_rate(16, 16), rel=0.01)
    words = " ".join(done.stdout.split())
    assert "FAULT: Data came back damaged" in words and "figures are kept" in words
    assert "`slotbench explain data_errors activity_unknown`" in words


def test_a_warning_of_several_benchmarks_quotes_the_figures_of_none(tmp_path):
    done = run(tmp_path, desktop(neighbour="compute"), "gpu-host-bandwidth", "loaded-latency")
    messages = [warning["message"] for each in done.result["benchmarks"] for warning in each["warnings"]
                if warning["code"] == "unstable"]
    assert len(messages) == 2 and messages[0] == messages[1]
    assert "`slotbench explain unstable gpu_busy`" in " ".join(done.stdout.split())


def test_vram_that_others_hold_is_named_as_the_cause_of_a_skip(tmp_path):
    done = run(tmp_path, desktop(vram_bytes=8 << 30, vram_held_bytes=(8 << 30) - (40 << 20)), "upload-dma")
    assert "vram_in_use" in warning_codes(done.result)
    assert done["upload-dma"]["status"] == "skipped" and "other programs hold" in done["upload-dma"]["reason"]


def full_run(folder, machine, code=0):
    names = ("gpu-host-latency", "upload-dma", "gpu-vram-bandwidth", "download-dma")
    return simulate(folder, machine, "run", *names, "--sizes", "1M", "--output", "result.json", code=code)


def test_a_full_run_samples_its_headlines_in_rounds(tmp_path):
    done = full_run(tmp_path, desktop())
    assert len(done["gpu-host-latency"]["rounds"]) > 4
    for name in ("upload-dma", "download-dma"):
        assert done[name]["rounds"] == pytest.approx([link_rate(16, 16)] * 2, rel=0.01)
    assert "rounds" not in run(tmp_path, desktop(), "gpu-host-latency", "upload-dma", "download-dma")["upload-dma"]


def test_wrong_data_in_an_early_round_removes_the_figures_of_the_later_one(tmp_path):
    machine = desktop({"kind": "corrupt", "benchmark": "download-dma", "phase": "sampling", "step": "copy", "times": 1})
    download = full_run(tmp_path, machine, code=1)["download-dma"]
    assert download["failure"] == "wrong_data" and "headline" not in download
