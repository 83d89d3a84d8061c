"""What `compare` pools, which baseline it takes, and what it names as the cause of a difference."""
import pytest

from comparing import PUBLISHED, document, report, words
from made_up_results import GEN4_X4, GEN4_X16, entry, full, minimal, net, save, save_all


def on_day(day, result, **more):
    return {**result, "time": f"2026-01-0{day}T00:00:00Z", **more}


def in_slot(result, **slot):
    result["slot"].update(slot)
    return result


def path(*addresses):
    return [{"address": f"0000:{address}", "id": "1022:14db"} for address in addresses]


@pytest.mark.parametrize("unfit", [
    {**minimal(900), "options": {"host_memory": "write-combined"}},
    minimal(benchmarks=[entry("upload-dma", 25, "GB/s")], driver="0.9"),
    in_slot(minimal(900), link={"load": GEN4_X4}),
], ids=["other options", "other benchmarks", "degraded link"])
@pytest.mark.parametrize("day", [1, 3])
def test_the_baseline_is_the_fairest_run_of_its_slot_even_if_none_matches(tmp_path, unfit, day):
    fit = in_slot(minimal(650), link={"load": GEN4_X16})
    save_all(tmp_path, [on_day(day, unfit), on_day(2, fit), minimal(1221, "far", 1, drives_display=True)])
    assert "The chipset adds 571 ns" in words(tmp_path)


@pytest.mark.parametrize("slot", [{"attachment": "thunderbolt"}, {"switch_hops": 1}])
def test_a_tunnel_or_a_switch_behind_the_chipset_is_not_called_the_chipsets_cost(tmp_path, slot):
    save_all(tmp_path, [minimal(), in_slot(minimal(2400, "far", 1), **slot)])
    assert "costs you 1750 ns" in words(tmp_path) and "chipset adds" not in words(tmp_path)
    assert "added by the other slot" in report(tmp_path, "--format", "svg")


def test_a_later_label_in_the_baseline_slot_does_not_become_the_baseline(tmp_path):
    near = [on_day(day, in_slot(minimal(ns, label), path=path("00:01.1", "01:00.0")))
            for day, ns, label in ((1, 650, "direct"), (3, 900, "riser"))]
    save_all(tmp_path, [*near, on_day(2, minimal(1220, "far", 1))])
    assert "The chipset adds 570 ns" in words(tmp_path)


def test_a_match_is_found_early_in_a_long_history(tmp_path):
    save_all(tmp_path, [*(minimal(650 + 10 * each, driver=f"d{each}") for each in range(20)),
                        minimal(1220, "far", 1, driver="d1")])
    assert "The chipset adds 560 ns" in words(tmp_path)


def test_the_second_chip_is_not_called_the_whole_chipset(tmp_path):
    text = words(*save_all(tmp_path, [minimal(1221, "near", 1), minimal(1572, "far", 2)]))
    assert "deeper into the chipset adds 351 ns" in text and "The chipset adds" not in text


def test_new_bus_numbers_make_no_new_slot(tmp_path):
    places = (("00:01.1", "01:00.0"), ("00:01.1", "02:00.0"), ("00:01.2", "02:00.0"))
    before, after, other = save_all(tmp_path, [in_slot(minimal(address=f"0000:{gpu}"), path=path(port, gpu))
                                               for port, gpu in places])
    assert [document(before, file)["comparisons"][0]["contrast"] for file in (after, other)] == ["same_slot", "slot"]


def test_where_a_guest_hides_the_move_the_users_word_tells_the_slots_apart(tmp_path):
    hidden = {"path": path("00:06.0"), "attachment_basis": "user"}
    save_all(tmp_path, [in_slot(minimal(650, "top"), **hidden),
                        in_slot(minimal(1220, "bottom"), **hidden, attachment="chipset", chipset_hops=None)])
    assert "The chipset adds 570 ns." in words(tmp_path)
    assert "the user's word" in report(tmp_path, "--format", "md").replace("\\", "")


def test_one_name_with_two_ids_is_two_models(tmp_path):
    files = save_all(tmp_path, [minimal(id="8086:e20b"), minimal(1300, "far", 1, id="8086:e20c")])
    assert "Test GPU [8086:e20b] against Test GPU [8086:e20c]" in words(*files) and "costs" not in words(*files)
    assert document(tmp_path)["comparisons"] == []


def upload(rate, **more):
    return minimal(benchmarks=[entry("upload-dma", rate, "GB/s", **more)])


def over_ntb(address, size_bytes):
    used = {"name": "ntb0", "pci_path": path(address)}
    return {**net(), "benchmarks": [entry("ntb-perf", size_bytes / 100, "Gbit/s", path="ntb", interface=used,
                                          headline={"size_bytes": size_bytes})]}


@pytest.mark.parametrize("first, second, warning", [
    (in_slot(upload(6.5), link={"load": GEN4_X4}), in_slot(upload(25), link={"load": GEN4_X16}), "link_differs"),
    (upload(51, memory={"type": 3}), upload(55, memory={"type": 3, "imported_from": "cuda"}), "memory_differs"),
    (over_ntb("03:00.1", 512), over_ntb("07:00.1", 512), "interface_differs"),
    (over_ntb("03:00.1", 512), over_ntb("03:00.1", 4096), "sizes_differ"),
])
def test_runs_that_measured_different_things_are_never_averaged(tmp_path, first, second, warning):
    save_all(tmp_path, [first, second])
    (found,) = document(tmp_path)["comparisons"]
    assert [each["code"] for each in found["warnings"]] == [warning]


def test_dma_is_set_against_a_run_with_the_same_kind_of_memory(tmp_path):
    imported = {"memory": {"type": 3, "imported_from": "cuda"}}
    far = minimal(label="far", hops=1, benchmarks=upload(25, **imported)["benchmarks"])
    save_all(tmp_path, [on_day(1, upload(25, **imported)), on_day(2, upload(18, memory={"type": 3})), far])
    (found,) = [each for each in document(tmp_path)["comparisons"] if each["other_label"] == "far"]
    assert (found["delta"], found["baseline_label"]) == (0, "cpu (CUDA's memory)")


def test_copies_of_a_file_do_not_move_the_mean(tmp_path):
    save_all(tmp_path, [minimal(630), *[minimal(660)] * 3, on_day(2, minimal(660)), minimal(1200, "far", 1)])
    assert document(tmp_path)["comparisons"][0]["baseline_value"] == 650


def test_one_board_under_two_machine_ids_gets_a_hint_and_like_machines_none(tmp_path):
    save_all(tmp_path / "moved", [minimal(), minimal(1221, "far", 1, machine="m2")])
    save_all(tmp_path / "alike", [minimal(), minimal(machine="m2"), minimal(1221, "far", 1, machine="m3")])
    assert "--machine NAME" in words(tmp_path / "moved") and "--machine" not in words(tmp_path / "alike")


def test_no_ceiling_is_claimed_for_a_thunderbolt_cable(tmp_path):
    text = words(save(tmp_path / "one.json", in_slot(full("dock", 1), attachment="thunderbolt")))
    assert "ms per GiB" in text and "link takes about" not in text


def test_damaged_data_is_found_on_the_last_of_many_gpus(tmp_path):
    save_all(tmp_path, [minimal(label=f"gpu{gpu}", address=f"0000:{gpu}1:00.0",
                                benchmarks=[entry("soak", 50, "GB/s", data_errors=gpu // 7)]) for gpu in range(8)])
    assert [each["statement"][:4] for each in document(tmp_path)["findings"] if each["code"] == "errors"] == ["gpu7"]


@pytest.mark.parametrize("kind", ["svg", "html"])
def test_a_chart_or_a_card_names_its_gpu_and_what_else_differed(tmp_path, kind):
    save_all(tmp_path, [each for gpu in ("Red", "Green") for each in
                        (minimal(gpu=gpu), minimal(1221, "far", 1, gpu=gpu, driver="2.0"))])
    above_tables = report(tmp_path, "--format", kind).split("<table")[0]
    assert all(text in above_tables for text in ("Test board, Red", "Test board, Green", "The driver differs"))


def test_a_derived_figure_is_marked_in_the_findings():
    assert "651.3 ns (derived)" in document(PUBLISHED / "b650")["findings"][0]["evidence"]
