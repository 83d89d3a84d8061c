"""`slotbench check` on simulated machines: the verdict, the cards at fault, and the screen."""
import json
import signal
import subprocess

import pytest

import harness
from simulating import SLOT, card, desktop, device, gpus_of, pci, server, simulate
from test_topology import GEN4, add

SHARED_MACHINES = sorted((harness.SHARED / "machines").glob("*.json"))
CARDS = [each["address"] for each in gpus_of(server(2))]


def check(folder, machine, *arguments, code=0, env=None, quick=True):
    done = simulate(folder, machine, "check", *(["--quick"] if quick else []), "--output", "check.json", *arguments,
                    code=code, env=env)
    done.file = harness.load_check(folder / "check.json")
    done.lines = done.stdout.splitlines()
    done.words = " ".join(done.stdout.split())
    assert done.lines[-1] == f"{done.file['verdict'].upper()}: {done.file['summary']}"
    return done


def with_verdict(done, verdict):
    return [gpu["address"] for gpu in done.file["gpus"] if gpu["verdict"] == verdict]


def codes(done, address, severity):
    (gpu,) = [each for each in done.file["gpus"] if each["address"] == address]
    return [each["code"] for each in gpu["warnings"] if each["severity"] == severity]


def train(machine, address, speed_gts, width):
    """Sets both ends of the link that leads to this device."""
    lower = device(machine, address)
    for end in (lower, device(machine, lower["parent"])):
        end.update(link_speed_gts=speed_gts, link_width=width)
    return machine


def changed(machine, address, gpu=None, **keys):
    device(machine, address).update(keys)
    if gpu:
        device(machine, address)["gpu"].update(gpu)
    return machine


@pytest.mark.skipif(not SHARED_MACHINES, reason="../shared/machines is absent")
@pytest.mark.parametrize("path", SHARED_MACHINES, ids=[path.stem for path in SHARED_MACHINES])
def test_each_shared_machine_gets_its_verdict(path, tmp_path):
    machine = json.loads(path.read_text())
    needs_pairs = any(each["gpu"].get("peer") in ("corrupts", "hangs") for each in gpus_of(machine))
    done = check(tmp_path, path, code=machine["expect"]["exit"], quick=not needs_pairs)
    assert with_verdict(done, "fault") == machine["expect"]["faults"]
    if machine["expect"]["exit"] == 0:
        assert "eseat" not in done.stdout


@pytest.mark.parametrize("machine, code, severity, warning", [
    (desktop(link=(16, 4)), 4, "fault", "link_narrow"),
    (desktop(link=(5, 16)), 4, "fault", "link_slow"),
    (desktop(link=(16, 8)), 0, "warning", "link_narrow"),
    (changed(desktop(link=(16, 8)), SLOT, corrected_errors=90000), 4, "fault", "link_narrow"),
    (changed(desktop(), SLOT, corrected_errors=90000), 0, "warning", "past_pcie_errors"),
    (changed(desktop(), "0000:00:01.1", uncorrected_errors=1), 4, "fault", "past_pcie_errors"),
    (changed(desktop(), SLOT, errors_per_s=500), 4, "fault", "pcie_errors"),
    (changed(desktop(), SLOT, errors_per_s=15), 4, "fault", "pcie_errors"),
    (desktop(copy_gb_per_s=15), 4, "fault", "rate_low"),
    (desktop(copy_gb_per_s=19), 0, "warning", "rate_low"),
    (desktop(state="corrupts"), 4, "fault", "data_errors"),
    (desktop(state="dead"), 4, "fault", "gpu_unopened"),
    (desktop(state="busy"), 5, "unreliable", "gpu_busy"),
    (desktop(state="busy", copy_gb_per_s=8), 5, "unreliable", "gpu_busy"),
    (desktop(neighbour="uploads"), 5, "unreliable", "gpu_busy"),
    (desktop(link=(None, None)), 5, "unreliable", "not_judged"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_one_card(machine, code, severity, warning, tmp_path):
    done = check(tmp_path, machine, code=code)
    assert warning in codes(done, SLOT, severity)
    assert f"GPU 0 ({SLOT})" in done.lines[-1]


def test_a_healthy_card_with_some_errors_from_training_is_ok(tmp_path):
    done = check(tmp_path, changed(desktop(), SLOT, corrected_errors=400))
    assert done.file["verdict"] == "ok" and "27 GB/s at Gen4 x16" in done.words and "0.9 s" in done.stdout


def test_a_link_that_may_be_narrow_by_design_gets_its_own_healthy_rate(tmp_path):
    words = check(tmp_path, desktop(link=(16, 8))).words
    assert "about 13.5 GB/s at Gen4 x8 and 27 GB/s at Gen4 x16" in words and "see the board's manual" in words
    assert "`slotbench explain link_narrow`" in words


def test_damage_between_benchmarks_is_a_fault_and_keeps_the_card_from_the_others(tmp_path):
    damage = {"kind": "corrupt", "gpu": CARDS[0], "benchmark": "activity", "phase": "sampling"}
    done = check(tmp_path, {**server(1), "faults": [damage]}, code=4, quick=False)
    assert codes(done, CARDS[0], "fault") == ["data_errors"] and with_verdict(done, "ok") == CARDS[1:2]
    assert done.file["peers"] == [] and "no figure is given" not in done.words


def test_damage_everywhere_is_said_once(tmp_path):
    assert codes(check(tmp_path, desktop(state="corrupts"), code=4), SLOT, "fault") == ["data_errors"]


@pytest.mark.parametrize("machine, code, marks", [
    (desktop(), 0, 0), (desktop(neighbour="compute"), 5, 3), (desktop(neighbour="uploads"), 5, 3),
    (desktop(link=(None, None)), 5, 3)])
def test_the_table_marks_the_figures_that_an_export_leaves_out(machine, code, marks, tmp_path):
    done = check(tmp_path, machine, code=code)
    exported = harness.slotbench("report", tmp_path / "check.json", "--format", "prometheus", "--output", "-").stdout
    assert exported.count("slotbench_benchmark_unreliable{") == marks
    assert done.lines[2].count("?") == (marks + 1 if marks else 0)  # the time for 20 GiB is the upload's too
    assert ("A figure with ?" in done.words) == (marks > 0)


@pytest.mark.parametrize("machine, code", [(desktop(link=(16, 4)), 4), (desktop(), 1)])
def test_a_screen_that_cannot_be_written_costs_neither_the_file_nor_a_fault(machine, code, tmp_path):
    (tmp_path / "machine").write_text(json.dumps(machine))
    with open("/dev/full", "w") as full:
        done = subprocess.run([harness.ROOT / "scripts/simulate", "machine", "check", "--output", "check.json"],
                              env=harness.environment({"SLOTBENCH_BUILD": str(harness.BUILD)}), cwd=tmp_path,
                              stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.count("cannot write to standard output")) == (code, 1)
    assert json.loads((tmp_path / "check.json").read_text())["finished"]


def test_an_ordinary_desktop_does_not_make_a_card_busy(tmp_path):
    assert check(tmp_path, desktop(neighbour="desktop")).file["verdict"] == "ok"


def three_faults():
    machine = server(4)
    slow, narrow, old = (gpus_of(machine)[index]["address"] for index in (0, 3, 6))
    changed(machine, slow, gpu={"copy_gb_per_s": 20})
    return train(train(machine, narrow, 16, 8), old, 8, 16), [slow, narrow, old]


@pytest.mark.parametrize("quick", [True, False])
def test_eight_cards_with_three_faults_fit_one_screen(quick, tmp_path):
    machine, faulty = three_faults()
    done = check(tmp_path, machine, code=4, quick=quick)
    assert with_verdict(done, "fault") == faulty
    assert codes(done, faulty[0], "fault") == ["slower_than_like_cards"]
    assert len(done.lines) <= 30 and max(map(len, done.lines)) <= 100 and not done.said
    assert all(address in done.lines[-1] for address in faulty)
    assert not quick or "`slotbench explain slower_than_like_cards link_narrow link_slow`" in done.words


def test_a_bad_uplink_is_a_fault_of_each_card_behind_it(tmp_path):
    done = check(tmp_path, train(server(2), "0000:01:00.0", 16, 8), code=4)
    assert with_verdict(done, "fault") == CARDS[:2] and done.words.count("at 0000:01:00.0 runs at Gen4 x8") == 1
    assert done.file["summary"] == "Each of GPUs 0, 1 is behind a link (0000:01:00.0) at Gen4 x8 of Gen4 x16"


def test_cards_that_are_all_wired_narrow_or_are_unlike_are_not_at_fault(tmp_path):
    machine = server(1)
    for gpu in gpus_of(machine):
        train(machine, gpu["address"], 16, 8)
    assert check(tmp_path, machine).file["verdict"] == "warning"
    other_model = changed(server(1), CARDS[0], id="10de:2504", gpu={"copy_gb_per_s": 21.2})
    assert check(tmp_path, other_model).file["verdict"] == "ok"


@pytest.mark.parametrize("kind, warning", [
    ("refuse", "gpu_unopened"), ("block", "gpu_unopened"), ("lose", "gpu_lost"), ("hang", "gpu_lost")])
def test_a_card_that_fails_stops_no_other(kind, warning, tmp_path):
    done = check(tmp_path, {**server(2), "faults": [{"kind": kind, "gpu": CARDS[1]}]}, code=4)
    assert codes(done, CARDS[1], "fault") == [warning] and with_verdict(done, "ok") == [CARDS[0], *CARDS[2:]]


def test_a_fault_outweighs_a_busy_card(tmp_path):
    machine = changed(changed(server(2), CARDS[0], gpu={"state": "busy"}), CARDS[3], gpu={"state": "dead"})
    done = check(tmp_path, machine, code=4)
    assert [gpu["verdict"] for gpu in done.file["gpus"]] == ["inconclusive", "ok", "ok", "fault"]
    assert done.file["gpus"][3]["result"] is None


def test_ctrl_c_keeps_the_finished_cards(tmp_path):
    stop = {"kind": "signal", "signal": int(signal.SIGINT), "gpu": CARDS[1], "benchmark": "upload-dma", "times": 1}
    done = check(tmp_path, {**server(2), "faults": [stop]}, code=130)
    assert done.file["verdict"] == "inconclusive"
    assert with_verdict(done, "ok") == CARDS[:1] and with_verdict(done, "inconclusive") == CARDS[1:]


def test_a_soak_that_passes_says_what_it_saw_in_one_line(tmp_path):
    assert [line for line in check(tmp_path, server(1), "--soak", "0.2s").lines if "SOAK" in line] == [
        "SOAK    Each of GPUs 0, 1: 0.2 s, 0 data errors, 0 link drops, 0 PCIe errors."]
    assert "SOAK" not in check(tmp_path, desktop()).stdout


def test_soaks_that_each_saw_something_else_keep_to_one_screen(tmp_path):
    machine, _ = three_faults()
    for index, gpu in enumerate(gpus_of(machine)):
        gpu["errors_per_s"] = 0.2 * index
    done = check(tmp_path, machine, "--soak", "10s", code=4, quick=False)
    assert len(done.lines) <= 30 and "SOAK    8 GPUs were soaked; --details" in done.stdout


def test_a_soak_does_not_count_what_it_cannot_read(tmp_path):
    guest = {"devices": [card(SLOT, None, has_monitor=False)]}
    done = check(tmp_path, guest, "--soak", "0.2s", code=5)
    assert "0.2 s, 0 data errors, link drops unknown, PCIe errors unknown." in done.words


def test_a_soak_finds_damage_that_comes_late(tmp_path):
    late = {"kind": "corrupt", "benchmark": "soak", "command": "copy", "after_s": 1, "times": 1}
    done = check(tmp_path, desktop(late), "--soak", "2s", code=4)
    assert codes(done, SLOT, "fault") == ["data_errors"]


@pytest.mark.parametrize("arguments, code", [
    (["--expect-gpus", 2, "--expect-link", "PCIe 4.0 x16", "--min-bandwidth", 25], 0),
    (["--expect-gpus", 3], 4), (["--expect-gpus", 1], 4), (["--expect-link", "5x16"], 4), (["--min-bandwidth", 26], 4),
])
def test_expectations(arguments, code, tmp_path):
    done = check(tmp_path, server(1), *arguments, code=code)
    assert done.file["expected"] and (code == 0 or arguments[0] in done.words)


def test_an_expected_link_is_read_or_refused(tmp_path):
    empty = {"devices": [pci("0000:00:01.1", "1022:14db")]}
    for text in ("5x16", "Gen5X16", "5.0 x16", "PCIe 5.0 x16", "pcie gen 5 x 16"):
        done = check(tmp_path, empty, "--expect-gpus", 1, "--expect-link", text, code=4)
        assert done.file["expected"]["link"] == {"generation": 5, "width": 16}
    for text in ("", "4", "x16", "5x", "0x16", "16x5", "5x3", "5x16x2", "-5x16"):
        assert "--expect-link" in simulate(tmp_path, empty, "check", "--expect-link", text, code=2).said


def test_an_expected_link_holds_for_the_whole_path(tmp_path):
    machine = changed(train(server(1), "0000:01:00.0", 16, 4), "0000:00:01.1", max_link_width=4)
    check(tmp_path, machine)
    assert "0000:01:00.0 runs at Gen4 x4" in check(tmp_path, machine, "--expect-link", "4x16", code=4).words


def test_a_machine_with_no_gpu_is_exit_3_unless_some_were_expected(tmp_path):
    empty = {"devices": [pci("0000:00:01.1", "1022:14db")]}
    assert "no graphics card" in simulate(tmp_path, empty, "check", code=3).said
    assert check(tmp_path, empty, "--expect-gpus", 8, code=4).file["gpus"] == []


@pytest.mark.parametrize("env, checked, code", [
    ({"CUDA_VISIBLE_DEVICES": "1,3"}, [1, 3], 0),
    ({"CUDA_VISIBLE_DEVICES": "2"}, [2], 4),
    ({"SLURM_JOB_GPUS": "0,1,2,3", "SLURM_STEP_GPUS": "3"}, [3], 0),
    ({"NVIDIA_VISIBLE_DEVICES": "0,1,3"}, [0, 1, 3], 0),
])
def test_variables_confine_the_check(env, checked, code, tmp_path):
    done = check(tmp_path, changed(server(2), CARDS[2], gpu={"state": "dead"}), code=code, env=env)
    assert [(gpu["index"], gpu["address"]) for gpu in done.file["gpus"]] == [(index, CARDS[index]) for index in checked]
    assert f"{list(env)[-1]} confines" in done.words


def test_an_empty_variable_leaves_nothing_to_load(tmp_path):
    for command in ("check", "run"):
        done = simulate(tmp_path, server(1), command, "--expect-gpus", 2, code=3, env={"CUDA_VISIBLE_DEVICES": ""})
        assert "CUDA_VISIBLE_DEVICES" in done.said


def test_a_job_whose_only_card_has_left_pci_gets_a_fault(tmp_path):
    done = check(tmp_path, server(1), "--expect-gpus", 3, code=4, env={"SLURM_JOB_GPUS": "2"})
    assert done.file["summary"] == "The machine has 2 GPUs, and --expect-gpus asks for 3"


@pytest.mark.parametrize("answers, code, said", [(True, 5, "mesa-vulkan-drivers"), (False, 4, "probably failed")])
def test_a_card_that_no_api_offers_is_a_fault_only_if_its_kernel_driver_is_silent(answers, code, said, tmp_path):
    """A compute node's image often has amdgpu and no Vulkan driver."""
    add(tmp_path / "sys", "0000:00:01.1", "1022:14db", link=(GEN4, 16))
    folder = add(tmp_path / "sys", f"0000:00:01.1/{SLOT}", "1002:744c", "0300", (GEN4, 16),
                 **({"gpu_busy_percent": 0} if answers else {}))
    (folder / "driver").symlink_to("../../../../bus/pci/drivers/amdgpu")
    done = harness.slotbench("check", "--sysfs", "sys", "--json", code=code, cwd=tmp_path)
    assert said in json.loads(done.stdout)["gpus"][0]["reason"]


def test_run_says_which_card_it_took_and_why(tmp_path):
    """ggml-org/llama.cpp 5259"""
    arguments = ["run", "gpu-host-latency", "--quick", "--output", "result.json"]
    done = simulate(tmp_path, server(1), *arguments, env={"CUDA_VISIBLE_DEVICES": "1"})
    assert done.result["device"]["address"] == CARDS[1] and "CUDA_VISIBLE_DEVICES confines" in done.stdout
    assert "`slotbench check`" in " ".join(simulate(tmp_path, server(1), *arguments).stdout.split())


def test_run_on_all_names_a_dead_twin_and_keeps_the_slots_apart(tmp_path):
    """NVIDIA/NVSentinel 684"""
    simulate(tmp_path, changed(server(1, 3), CARDS[1], gpu={"state": "dead"}), "run", "gpu-host-latency", "--quick",
             "--device", "all", "--slot", "top")
    results = [harness.load_result(path) for path in sorted(tmp_path.glob("results/*/*.json"))]
    assert [each["slot"]["label"] for each in results] == ["top-gpu0", "top-gpu2"]
    assert [CARDS[1] in each["message"] for each in results[0]["warnings"] if each["code"] == "gpu_unseen"] == [True]


def test_names_are_shown_and_saved_only_on_request(tmp_path):
    named = check(tmp_path, server(2), "--identify").file
    uuids = [gpu["uuid"] for gpu in named["gpus"]]
    done = check(tmp_path, server(2), "--device", f"{uuids[3]},1, {CARDS[0][5:]}")
    assert [gpu["index"] for gpu in done.file["gpus"]] == [3, 1, 0]
    assert uuids[3] in done.stdout and named["platform"]["host_name"] in done.stdout
    saved = (tmp_path / "check.json").read_text()
    assert "host_name" not in saved and not any(uuid[4:] in saved for uuid in uuids)


def test_a_free_slot_on_the_cpu_is_pointed_out(tmp_path):
    machine = {"devices": [pci("0000:00:01.1", "1022:14db"), pci("0000:00:02.1", "1022:14db", link=(16, 4)),
                           card(SLOT, "0000:00:02.1", link=(16, 4))]}
    assert "0000:00:01.1 is empty" in check(tmp_path, machine).words
    machine["devices"].append(pci("0000:02:00.0", "15b3:1015", "0000:00:01.1", link=(8, 4), pci_class="0200"))
    assert "Swap it with the NIC at 0000:02:00.0" in check(tmp_path, machine).words
    changed(machine, "0000:02:00.0", max_link_speed_gts=16, max_link_width=16)
    assert "better_slot" not in codes(check(tmp_path, machine), SLOT, "note")


def test_wsl_is_named_with_a_pointer_to_the_windows_build(tmp_path):
    """microsoft/WSL 7790"""
    wsl = {"devices": [pci("1d3e:00:00.0", "1414:008e", pci_class="0302")]}
    for command in ("check", "run"):
        said = simulate(tmp_path, wsl, command, code=3).said
        assert "WSL" in said and "Windows build" in said


def test_json_goes_to_stdout_alone(tmp_path):
    done = simulate(tmp_path, desktop(), "check", "--json")
    assert json.loads(done.stdout)["kind"] == "machine" and done.said.splitlines()[-1].startswith("OK: ")
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("arguments, cause", [
    (["--device", "7"], "GPUs 0 to 1"), (["--device", "0,"], "empty entry"), (["--device", "GPU-ffff"], "GPU-ffff"),
    (["--soak", "5 parsecs"], "--soak"), (["--min-bandwidth", "fast"], "--min-bandwidth"),
    (["--api", "metal"], "--api"), (["--expect-link", "4x3"], "--expect-link"),
    (["--json", "--output", "a.json"], "--json"),
    (["--output-dir", "/dev/null/x"], "--output-dir"),
])
def test_a_bad_flag_is_one_clear_line(arguments, cause, tmp_path):
    (line,) = simulate(tmp_path, server(1), "check", *arguments, code=2).said.splitlines()
    assert cause in line


def test_a_software_device_is_never_a_pass(tmp_path):
    done = harness.slotbench("check", "--quick", "--device", "software", "--json", code=5, cwd=tmp_path)
    assert json.loads(done.stdout)["verdict"] == "inconclusive" and "no card on PCIe" in " ".join(done.stderr.split())
