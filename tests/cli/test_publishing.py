"""What a reviewer asks of `slotbench report`: titles, names, order, sizes, PNG, tables and every chart."""
import csv
import io
import re
import shutil
import struct
import xml.etree.ElementTree as xml
import zlib

import pytest

from comparing import PUBLISHED, document, report
from harness import NO_VULKAN, slotbench
from made_up_results import cache_curve, entry, full, minimal, save, save_all
from simulating import desktop, simulate
from test_report import HOSTILE, SVG, Page, chart, words_of
from test_slot_story import behind_two_chips

needs_rsvg = pytest.mark.skipif(not shutil.which("rsvg-convert"), reason="rsvg-convert is not on PATH")


def on_board(name, result):
    result["platform"].update(name=name, machine=name)
    return result


@pytest.fixture(scope="module")
def boards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("boards")
    save_all(folder, [on_board(name, slot) for name, hops in (("Alpha", 1), ("Beta", 2), ("Gamma", 1))
                      for slot in (full("top"), full(f"{name} low", hops))])
    return folder


def size_and_corner(png):
    """The width, the height, and the red of a pixel in the margin: the first of a row has no left neighbour."""
    assert png.startswith(b"\x89PNG")
    width, height = struct.unpack(">II", png[16:24])
    data, place = b"", 8
    while place < len(png):
        (length,), kind = struct.unpack(">I", png[place:place + 4]), png[place + 4:place + 8]
        data += png[place + 8:place + 8 + length] if kind == b"IDAT" else b""
        place += length + 12
    return width, height, zlib.decompress(data)[1]


@needs_rsvg
def test_the_lead_chart_of_three_simulated_boards_is_one_command(tmp_path):
    for board, added in (("a", 570), ("b", 920), ("c", 340)):
        for machine in (desktop(host_load_ns=650), behind_two_chips(host_load_ns=650 + added)):
            simulate(tmp_path, machine, "run", "gpu-host-latency", "--quick", "--platform", board, "--machine", board)
    look = ("--title", "What the bottom slot costs", "--theme", "dark", "--size", "1920x1080", "--rename", "a=B650",
            "--rename", "b=X670E", "--rename", "c=Z890", "--board-order", "Z890,B650,X670E")
    slotbench("report", "results", *look, "--output", "lead.png", cwd=tmp_path)
    width, height, red = size_and_corner((tmp_path / "lead.png").read_bytes())
    assert (width, height) == (1920, 1080) and red < 64
    text = words_of(chart(tmp_path / "results", *look))
    places = [text.index(part) for part in ("What the bottom", "Z890", "+340", "B650", "+570", "X670E", "+920")]
    assert places == sorted(places) and "simulated" in text


@needs_rsvg
def test_a_png_is_light_unless_asked(boards, tmp_path):
    slotbench("report", boards, "--format", "png", cwd=tmp_path)
    assert size_and_corner((tmp_path / "slotbench-report.png").read_bytes())[2] > 192


def test_a_png_is_refused_without_its_program(boards, tmp_path):
    done = slotbench("report", boards, "--output", "a.png", cwd=tmp_path, code=2, env={"PATH": str(tmp_path)})
    assert "rsvg-convert" in done.stderr and list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("flags, cause", [
    (("--output", "a.pdf"), "pdf"), (("--output", "a.xlsx"), "xlsx"), (("--format", "svg", "--output", "a.png"), "png"),
    (("--rename", "Delta=x"), "'Alpha'"), (("--rename", "Alpha="), "OLD=NEW"), (("--board-order", "a"), "several"),
    (("--size", "12x12"), "--size"), (("--table", "--format", "svg"), "--table"), (("--theme", "blue"), "--theme"),
    (("--chart", "all", "--output", "a.svg"), "--output-dir"), (("--between", "Alpha top", "top alpha"), "both"),
    (("--table", "--benchmark", "none"), "'none'"), (("--rename", "botom=x"), "is named 'botom'"),
    (("--between", "Alpha top", "Beta top", "--output", "a.csv"), "--rows pooled"),
    (("--between", "Alpha top", "Beta top", "--format", "prometheus"), "every run. Name only their files."),
])
def test_a_bad_request_writes_nothing(boards, tmp_path, flags, cause):
    assert cause in slotbench("report", boards, *flags, cwd=tmp_path, code=2).stderr
    assert list(tmp_path.iterdir()) == []


def test_titles_and_new_names_stay_text_in_every_format(boards):
    look = (f"--title={HOSTILE}", f"--rename=Alpha={HOSTILE}", f"--rename=top={HOSTILE}")
    page = Page(report(boards, *look))
    assert page.tags.count("script") == 1 and "<script>alert(1)</script>" in page.text
    drawn = chart(boards, *look)
    assert not list(drawn.iter(SVG + "script")) and "<script>" in words_of(drawn)
    for flags in (("--format", "md"), ("--table",)):
        text = report(boards, *look, *flags)
        assert "alert(1)" in text and "<" not in text and "[a]" not in text
    for flags in (("--format", "csv"), ("--table", "--format", "csv")):
        cells = [cell for row in csv.reader(io.StringIO(report(boards, *look, *flags))) for cell in row]
        assert any("alert(1)" in cell for cell in cells) and not any(cell.startswith(tuple("=+-@")) for cell in cells)


@pytest.mark.parametrize("flags", [(), ("--chart", "path")])
def test_a_renamed_gpu_keeps_no_old_name_in_the_tip_of_its_path(tmp_path, flags):
    result = full("low", 1)
    result["slot"]["path"][-1]["name"] = "Secret chip"
    text = report(save(tmp_path / "run.json", result), "--rename", "Test GPU=Card A", *flags)
    assert "0000:0b:00.0 1022:43f4 &gt; 0000:02:00.0 Card A</title>" in text
    assert "Secret chip" not in text and "Test GPU" not in text


def test_boards_by_slots_are_lined_up_by_what_the_slots_are_wired_to(boards):
    assert "| Beta | Test GPU | 650 ns |  | 1570 ns (+920 ns) |" in report(boards, "--table")
    rows = list(csv.DictReader(io.StringIO(report(boards, "--table", "--format", "csv", "--benchmark", "upload-dma"))))
    assert [row["board"] for row in rows] == ["Alpha", "Beta", "Gamma"] and rows[0]["unit"] == "GB/s"
    near, far, change = (float(rows[0][column]) for column in ("CPU", "chipset", "chipset change"))
    assert far - near == pytest.approx(change, abs=0.02)


def test_one_boards_pool_stands_against_anothers(boards):
    text = report(boards, "--between", "Alpha low", "Beta low", "--format", "md")
    assert "| gpu-host-latency | 1220 ns | 1570 ns | +350 ± " in text and "costs you" not in text
    (latency, *_) = document(boards, "--between", "Alpha low", "Beta low")["comparisons"]
    assert (latency["delta"], latency["contrast"]) == (350, "machine")


def test_whole_words_name_a_slot_before_parts_of_words(tmp_path):
    save_all(tmp_path, [on_board(name, slot) for name, added in (("Board A", 500), ("Board B", 900))
                        for slot in (minimal(650, "top"), minimal(650 + added, "bottom", 1))])
    for sides in (("Board A bottom", "Board B bottom"), ("a: bott", "b: bott")):
        assert document(tmp_path, "--between", *sides)["comparisons"][0]["delta"] == 400


def test_the_helps_example_of_between_fits_the_published_boards():
    example = re.search(r'side by side, as "(.+?)" "(.+?)"', " ".join(slotbench("compare", "--help").stdout.split()))
    assert document(PUBLISHED, "--between", *example.groups())["comparisons"][0]["delta"] == 351.6


@pytest.mark.parametrize("old", ["Example X670E", "Example X670E, Example CPU"])
def test_a_renamed_board_keeps_neither_of_its_names(tmp_path, old):
    slots = [full("top"), full("low", 1)]
    for slot in slots:
        slot["platform"]["name"] = "Example X670E, Example CPU"
    text = report(*save_all(tmp_path, slots), "--rename", f"{old}=Board A", "--format", "md")
    assert "| Board | Board A | Board A |" in text and "costs you 570 ns" in text
    assert "Example X670E" not in text


def test_a_second_chip_is_costed_against_a_board_with_one(boards):
    assert "+351.6" in words_of(chart(PUBLISHED, "--chart", "second-chip"))
    assert "taken to cost what it does on Alpha" in words_of(chart(boards, "--chart", "second-chip"))


def marks_of(drawn):
    return [each.text for each in drawn.iter(SVG + "text") if "value" in each.get("class", "")]


def test_every_chart_is_exported_at_once(tmp_path):
    result = full()
    for benchmark in result["benchmarks"]:
        for index, point in enumerate(benchmark.get("points", [])):
            point.update(bytes_per_probe=500, page_faults=10 * index)
    file = save(tmp_path / "one.json", result)
    slotbench("report", file, "--chart", "all", "--output-dir", "charts", cwd=tmp_path, env=NO_VULKAN)
    drawn = {path.stem: path.read_text("utf-8") for path in (tmp_path / "charts").iterdir()}
    assert {"slots", "uploads", "downloads", "latency-pairs", "probes", "path", "soak"} <= set(drawn)
    assert "4 KiB: 5400 million snoops a second" in drawn["probe-rate"]
    assert "16 KiB: 20 page faults" in drawn["page-faults"] and "16 KiB: 585.1 ± " in drawn["page-faults"]
    assert "Gen4 x16 limit: 31.51" in drawn["uploads"]
    assert marks_of(xml.fromstring(drawn["gpu-host-latency"].encode()))[:3] == ["30.6", "196", "650"]


def test_plateaus_are_marked_in_the_unit_of_the_axis(tmp_path):
    slow = minimal(benchmarks=[entry("gpu-host-latency", 250000, points=cache_curve(2000, 30000, 250000))])
    drawn = chart(save(tmp_path / "slow.json", slow), "--chart", "gpu-host-latency")
    assert "µs, log scale" in words_of(drawn) and marks_of(drawn) == ["2", "30", "250"]


def test_the_switches_change_the_drawing(boards):
    def drawn(*flags):
        return report(boards, "--chart", "upload-dma", *flags)

    assert "log scale" in drawn() and "log scale" not in drawn("--linear")
    assert "Bands are" in drawn() and "Bands are" not in drawn("--no-bands")
    assert "prefers-color-scheme" in drawn() and "prefers-color-scheme" not in drawn("--theme", "light")
    assert "Chester Lam" not in report(boards, PUBLISHED, "--no-published")


def test_a_link_is_drawn_as_thick_as_it_has_lanes(tmp_path):
    save_all(tmp_path, [full(), full("low", 1)])
    links = [each.get("height") for each in chart(tmp_path, "--chart", "path").iter(SVG + "rect")
             if each.get("class") == "lanes"]
    assert (links[0], links[-1]) == ("16.0", "4.0")


def test_a_benchmark_is_charted_by_date(tmp_path):
    runs = [{**full(), "time": f"2026-03-{day:02}T10:00:00Z"} for day in (1, 11, 21)]
    save_all(tmp_path, runs)
    text = report(tmp_path, "--chart", "history", "--benchmark", "upload-dma")
    assert all(f"2026-03-{day} 10:00: 24.96 GB/s" in text for day in ("01", "11", "21"))


def test_a_chart_of_curves_says_why_quick_runs_cannot_give_it(tmp_path):
    quick = {**minimal(benchmarks=[entry("upload-dma", 25, "GB/s")]), "options": {"quick": True}}
    file = save(tmp_path / "quick.json", quick)
    assert "--quick" in slotbench("report", file, "--chart", "uploads", cwd=tmp_path, code=2).stderr
    assert "--quick" not in slotbench("report", file, "--chart", "uplaods", cwd=tmp_path, code=2).stderr
