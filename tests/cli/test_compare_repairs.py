"""After a repair, and beside other people's results: the answer is about the user's machine as it is now."""
import pytest

from comparing import PUBLISHED, compare, document, report, words
from harness import ROOT
from made_up_results import GEN4_X4, entry, minimal, save, save_all
from simulating import example, simulate
from test_compare_fleets import UNSTABLE, checked, gpu

DEAD = "0000:11:00.0"


def fault(code):
    return {"code": code, "severity": "fault", "message": "It is broken. Mend it."}


def rig(day, **second):
    """A check of three cards."""
    cards = [gpu(index=index, day=day, **(second if index == 1 else {})) for index in range(3)]
    for index, card in enumerate(cards):
        card["slot"].update(label=f"slot{index}", pcie_errors=0)
    return checked(*cards, day=day)


def broken(check, code):
    check["gpus"][1].update(verdict="fault", warnings=[fault(code)])
    return check


def bad_riser(day):
    return broken(rig(day, upload=3.125, link=GEN4_X4), "link_narrow")


def dead_card(day):
    check = broken(rig(day), "gpu_unopened")
    card = check["gpus"][1]
    card.update(name="Test GPU", status="failed", slot=card["result"]["slot"], result=None)
    return check


def answer(*arguments, code=0):
    return " ".join(compare(*arguments, code=code).stdout.split("\n\n")[-1].split())


def test_a_mended_gpu_is_named_with_what_it_gained(tmp_path):
    files = save_all(tmp_path, [bad_riser(1), rig(2)])
    assert answer(*files) == (f"The fault of n1 {DEAD} is gone, and its upload-dma is 16 times better, "
                              "50 GB/s from 3.125.")
    assert "geometric mean" in words(*files)
    change = document(*files)["change"]
    assert [each["address"] for each in change["mended"] + change["best"]] == [DEAD, DEAD]


def test_a_gain_is_named_without_a_fault_too(tmp_path):
    assert answer(*save_all(tmp_path, [rig(1, upload=20), rig(2)])) == "1 of 3 GPUs got better."


def test_a_fault_that_a_newer_check_cleared_is_not_given_as_present(tmp_path):
    save_all(tmp_path, [bad_riser(1), dead_card(2), rig(3)])
    assert answer(tmp_path).startswith("The earlier fault in “slot1” is gone. Latency")
    assert "worse" not in answer(tmp_path) and "slot1 (Gen4 x4), before repair" in compare(tmp_path).stdout
    for text in (words(tmp_path), report(tmp_path, "--format", "md")):
        assert "FAULT" not in text and "no longer finds this fault: It is broken." in text and "Mend it" not in text
    save(tmp_path / "again.json", bad_riser(4))
    assert "FAULT" in words(tmp_path) and "is gone" not in answer(tmp_path)


@pytest.mark.parametrize("earlier, later", [
    (bad_riser(2), rig(1)),
    (bad_riser(1), {**rig(2), "gpus": [{**rig(2)["gpus"][1], "verdict": "inconclusive"}]}),
    (bad_riser(1), {**rig(2), "gpus": rig(2)["gpus"][:1]}),
    ({**broken(rig(1), "peer_data_errors"), "together_s": 1}, rig(2)),
    ({**broken(rig(1), "expectation_missed"), "expected": {"min_gb_per_s": 60}}, rig(2)),
    (rig(1, data_errors=3), rig(2, warnings=UNSTABLE)),
], ids=["older", "busy", "left out", "no pairs", "no expectation", "unreliable"])
def test_a_check_that_could_not_have_shown_the_fault_does_not_clear_it(tmp_path, earlier, later):
    first, second = sorted(save_all(tmp_path, [earlier, later]), reverse=earlier["time"] > later["time"])
    assert document(second, "--baseline", first)["change"]["mended"] == []
    assert "is gone" not in answer(tmp_path) and "no longer" not in words(tmp_path)


def test_a_dead_card_stays_in_its_machine_and_is_no_baseline(tmp_path):
    check = dead_card(1)
    for card in check["gpus"][::2]:
        card["result"]["slot"].update(attachment="chipset", chipset_hops=1)
    file = save(tmp_path / "check.json", check)
    assert answer(file).startswith(f"GPU {DEAD}: It is broken.")
    assert "systems" not in words(file) and "unopened GPU" not in words(file)
    assert {(each["baseline_label"], each["other_label"]) for each in document(file)["comparisons"]} == {
        ("slot0", "slot2")}


def test_a_machine_with_two_models_is_one_machine(tmp_path):
    save_all(tmp_path, [minimal(), minimal(900, "far", 1, gpu="Another GPU")])
    assert "systems" not in words(tmp_path) and "Test board, with 2 GPU models" in compare(tmp_path).stdout
    assert answer(tmp_path) == "No two slots of this machine could be compared."


def test_the_users_own_results_lead_those_of_the_source_tree(tmp_path):
    shipped = PUBLISHED, ROOT / "results/h100-in-a-virtual-machine"
    save(tmp_path / "near.json", {**minimal(), "time": "2099-01-01T00:00:00Z"})
    assert answer(*shipped, tmp_path) == "Test board: In this slot the GPU waits 650 ns for system RAM."
    save(tmp_path / "far.json", minimal(750, "far", 1))
    assert answer(*shipped, tmp_path) == "Test board: The slot “far” costs you 100 ns on each GPU read of host memory."
    assert report(*shipped, tmp_path, "--format", "md").split("## ")[1].startswith("Test board")


@pytest.mark.parametrize("latency, said", [
    (650, "In “far”, upload-dma is 75 % worse than in “cpu”, though latency shows no difference."),
    (550, "The slot “far” saves you 100 ns on each GPU read of host memory, but its upload-dma is 75 % worse."),
])
def test_good_latency_does_not_reassure_where_uploads_fell(tmp_path, latency, said):
    save_all(tmp_path, [minimal(0, label, hops, benchmarks=[entry("gpu-host-latency", ns),
                                                            entry("upload-dma", rate, "GB/s")])
                        for label, hops, ns, rate in (("cpu", 0, 650, 24), ("beside", 1, 652, 24),
                                                      ("far", 2, latency, 6))])
    assert answer(tmp_path) == said


def test_a_run_on_a_bad_riser_gives_its_remedy_once(tmp_path):
    done = simulate(tmp_path, example("rig-bad-riser"), "run", "upload-dma", "--quick", "--device", 1)
    text = " ".join(done.stdout.lower().split())
    assert "pcie errors" in text and text.count("reseat") == 1
