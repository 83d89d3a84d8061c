import csv
import html.parser
import io
import json
import re
import xml.etree.ElementTree as xml

import pytest

from comparing import PUBLISHED, report
from harness import ROOT, slotbench
from made_up_results import fleet, full, minimal, net, save, save_all

SVG = "{http://www.w3.org/2000/svg}"
HOSTILE = "=1+1\"'><script>alert(1)</script>|*[a](b)&lt;\x1b[2J\n\u202e;@x"


def chart(*arguments):
    return xml.fromstring(report(*arguments, "--format", "svg").encode())


def words_of(element):
    return " ".join("".join(each.itertext()) for each in element.iter(SVG + "text"))


class Page(html.parser.HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data + "\n"


@pytest.fixture(scope="module")
def slots(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slots")
    save_all(folder, [full(), full("low", 2)])
    return folder


def with_hostile_text(value, key=""):
    """Every free text of a result, replaced."""
    if isinstance(value, dict):
        return {name: with_hostile_text(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [with_hostile_text(item, key) for item in value]
    kept = key in ("source", "status", "attachment", "better", "unit") or "latency" in str(value)
    return HOSTILE + value if isinstance(value, str) and not kept else value


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    results = [full(), full("low", 2), net(), json.loads((PUBLISHED / "z890/chipset.json").read_text())]
    results[0]["warnings"] = [{"code": "code", "message": "message"}]
    results[0]["benchmarks"][4]["unit"] = HOSTILE
    folder = tmp_path_factory.mktemp("hostile")
    save_all(folder, [with_hostile_text(result) for result in results])
    return folder


def test_the_page_has_its_findings_first_and_then_every_chart(slots):
    text = Page(report(slots)).text
    places = [text.index(part) for part in (
        "costs you 920 ns", "What the slot costs", "Contents", "GPU latency to host memory",
        "GPU read bandwidth from host memory", "Copies to the GPU", "GPU side against CPU side", "The path to the GPU",
        "Latency under load", "Latency of single reads", "Transfer rate over time", "CPU time of uploads",
        "real, worse", "Machine facts")]
    assert places == sorted(places)
    assert "there is only one queue" in text


def test_the_page_refers_to_nothing_outside_itself(slots):
    text = report(slots, PUBLISHED)
    assert not Page(text).attributes & {"src", "xlink:href", "srcset"}
    targets = re.findall(r'href="([^"]*)"', text)
    assert targets and all(target.startswith("#") and f'id="{target[1:]}"' in text for target in targets)
    assert "url(" not in text and "@import" not in text and str(slots) not in text


def test_the_bars_are_in_proportion(slots):
    bars = [each for each in chart(slots).iter(SVG + "rect") if each.get("height") == "26.0"]
    baseline, added = (float(each.get("width")) for each in bars)
    assert (added + 2) / baseline == pytest.approx(920 / 650, rel=0.002)


def test_only_a_slots_own_cost_is_stacked(tmp_path):
    files = save_all(tmp_path, [minimal(), minimal(1221, "low", 1, crosses_pcie=False)])
    text = words_of(chart(*files))
    assert "no PCIe link" in text and "added by" not in text and "costs" not in text


def test_curves_are_on_log_axes_with_values_on_hover(slots):
    drawn = chart(slots, "--chart", "gpu-host-latency")
    places = {group.find(SVG + "title").text: [float(group.find(SVG + "rect").get(axis)) for axis in "xy"]
              for group in drawn.iter(SVG + "g") if group.get("class") == "tip"}
    small, middle, large = (places[f"low at {tip}"] for tip in (
        "4 KiB: 30.6 ± 0.31 ns", "1 MiB: 196 ± 2 ns", "256 MiB: 1570 ± 16 ns"))
    assert middle[0] - small[0] == pytest.approx(large[0] - middle[0], abs=0.3)
    assert (small[1] - middle[1]) / (middle[1] - large[1]) == pytest.approx(1.857 / 2.081, rel=0.01)


def test_every_chart_on_offer_can_be_drawn(slots):
    names = slotbench("report", slots, "--chart", "none", "--output", "-", code=2).stderr.split("Try ")[1].strip(".\n")
    assert names.startswith("slots, standing, gpu-host-latency") and names.endswith("probes, path")
    for name in names.split(", "):
        text = report(slots, "--chart", name)
        assert "Drawn by slotbench" in words_of(xml.fromstring(text.encode())) and not re.search(r"\b(nan|inf)\b", text)


def test_published_figures_keep_their_credit_and_their_hedges():
    text = words_of(chart(PUBLISHED))
    assert text.count("(published)") == 5 and "about +550" in text and "651.3*" in text and "Chester Lam" in text


def test_the_readmes_chart_is_what_the_tool_draws():
    assert report(PUBLISHED, "--format", "svg") == (ROOT / "docs/images/published-slots.svg").read_text("utf-8"), (
        "run: build/slotbench report results/published --output docs/images/published-slots.svg")


def test_host_to_host_results_are_drawn_by_path_beside_the_published_ones(tmp_path):
    file = save(tmp_path / "net.json", net())
    text = report(file, "--format", "svg")
    for part in ("TCP throughput", "loopback at 512 B", "peer-2 at 64 KiB", "(published) at 1 KiB: 3 to 3.5 Gbit/s"):
        assert part in text
    assert "µs per KiB to send" in report(file, "--chart", "cpu-time-net")


def test_the_forum_post_has_findings_and_whole_tables(slots):
    text = report(slots, "--format", "md")
    assert "- **The slot “low” costs you 920 ns" in text
    assert "| gpu-host-latency | 650 ns | 1570 ns | +920 ± " in text and " ns | 2.42x | real, worse |\n" in text


def test_the_spreadsheet_has_a_row_for_each_point(tmp_path):
    result = full()
    result["benchmarks"][0]["points"].append({"size_bytes": 1 << 40, "status": "skipped", "reason": "too large"})
    rows = list(csv.DictReader(io.StringIO(report(save(tmp_path / "one.json", result), "--format", "csv"))))
    points = [each for found in result["benchmarks"] for each in found.get("points", [])]
    assert [row["value"] and float(row["value"]) for row in rows if row["kind"] == "point"] == [
        each.get("value", "") for each in points]
    assert [row["benchmark"] for row in rows if row["kind"] == "headline"] == [
        each["name"] for each in result["benchmarks"]]
    assert (rows[-1]["status"], rows[-1]["value"], rows[-1]["note"]) == ("skipped", "", "there is only one queue")


def test_names_stay_text_in_the_page_and_the_charts(hostile):
    page = Page(report(hostile))
    assert page.tags.count("script") == 1 and "<script>alert(1)</script>|*[a](b)&lt;" in page.text
    for name in ("slots", "path", "gpu-host-latency", "tail-latency"):
        drawn = chart(hostile, "--chart", name)
        assert not list(drawn.iter(SVG + "script")) and "<script>" in words_of(drawn)


def test_names_stay_text_in_markdown(hostile):
    text = report(hostile, "--format", "md")
    assert "alert(1)" in text and "<" not in text and "[a]" not in text
    for table in re.findall(r"(?:^\|.*\n)+", text, re.M):
        assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table.splitlines()}) == 1


def test_names_are_no_formulas_in_a_spreadsheet(hostile):
    text = report(hostile, "--format", "csv")
    rows = list(csv.reader(io.StringIO(text)))
    assert len({len(row) for row in rows}) == 1 and rows[1][3].startswith("'=1+1\"")
    for delimiter in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


@pytest.mark.parametrize("command", [("compare",), ("compare", "--json"), ("report", "--format", "md"),
                                     ("report", "--format", "csv"), ("report", "--output", "-")])
def test_names_cannot_steer_a_terminal(hostile, command):
    text = slotbench(*command, hostile).stdout
    assert "alert(1)" in text and "\x1b" not in text and "\u202e" not in text


@pytest.mark.parametrize("value", [0, -1, 1e-300, 1e308])
def test_absurd_figures_give_no_absurd_drawing(tmp_path, value):
    other = full("low", 1)
    for found in other["benchmarks"][:-1]:
        found["headline"]["ci95"] = [value, -value]
        for each in found["points"][:2]:
            each.update(value=value, cpu_s_per_gib=value)
        for each in found["points"][2:4]:
            each.update(ci95=[value, -value], size_bytes=2 ** 64 - 1)
        for each in found.get("histogram", [])[:2]:
            each.update(low=value, high=2 * abs(value) if value < 1 else value)
    save_all(tmp_path, [full(), other])
    shapes = " ".join(re.findall(r"<(?:path|rect|polyline|text) [^>]*>", report(tmp_path)))
    assert shapes and "nan" not in shapes and "inf" not in shapes


def test_a_result_with_nothing_measured_still_gives_a_page(tmp_path):
    failed = {"name": "doorbell", "status": "failed", "reason": "lost"}
    file = save(tmp_path / "one.json", minimal(benchmarks=[failed], crosses_pcie=False))
    assert "lost" in Page(report(file)).text
    assert "no measured benchmark" in slotbench("report", file, "--format", "svg", cwd=tmp_path, code=2).stderr


def test_many_machines_give_a_small_page_that_lists_them_all(tmp_path):
    save_all(tmp_path, fleet(60, 2))
    page = Page(report(tmp_path))
    assert page.tags.count("figure") < 10 and "node-059" in page.text and "none of 120 GPUs" in page.text


def test_where_a_report_goes(slots, tmp_path):
    assert slotbench("report", slots, cwd=tmp_path).stdout == f"Saved {tmp_path}/slotbench-report.html\n"
    assert (tmp_path / "slotbench-report.html").read_text("utf-8").startswith("<!DOCTYPE html>")
    slotbench("report", slots, "--output", "chart.SVG", cwd=tmp_path)
    assert xml.parse(tmp_path / "chart.SVG").getroot().tag == SVG + "svg"
    assert slotbench("report", slots, "--format", "csv").stdout.startswith("file,source,")


@pytest.mark.parametrize("arguments, cause", [
    (("--format", "pdf"), "pdf"), (("--format", "md", "--chart", "slots"), "--chart"),
    (("--output", "missing/page.html"), "cannot write"), (("--output", "one.json"), "would replace the result"),
])
def test_a_bad_request_loses_nothing(tmp_path, arguments, cause):
    file = save(tmp_path / "one.json", minimal())
    assert cause in slotbench("report", ".", *arguments, cwd=tmp_path, code=2).stderr
    assert list(tmp_path.iterdir()) == [file] and json.loads(file.read_text()) == minimal()


def test_a_report_replaces_no_result_even_one_that_it_does_not_read(tmp_path):
    read, other = (save(tmp_path / name, minimal()) for name in ("a.json", "b.json"))
    assert "would replace" in slotbench("report", read, "--output", other, code=2).stderr
    assert json.loads(other.read_text()) == minimal()
