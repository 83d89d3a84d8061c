"""`slotbench explain`, and the manual's page that comes from the same table."""
import re
import subprocess

from harness import BUILD, ROOT, slotbench

PAGE = (ROOT / "docs/warnings.md").read_text()


def test_the_manual_is_what_the_table_prints():
    printed = subprocess.run([BUILD / "tests/tools/print_warnings_page"], capture_output=True, text=True, check=True)
    assert printed.stdout == PAGE, "run: cmake --build build --target warnings_page"


def test_it_lists_every_code_of_the_manual():
    listed = re.findall(r"^(\w+) \((?:note|warning|unreliable|fault)\)$", slotbench("explain").stdout, re.M)
    assert sorted(listed) == sorted(re.findall(r"^\| `(\w+)` \|", PAGE, re.M))
    assert len(listed) == len(set(listed)) > 40


def test_one_code_gets_its_severity_meaning_and_remedy():
    text = slotbench("explain", "DATA_ERRORS").stdout
    assert text.startswith("data_errors (fault)\n")
    assert "came back changed" in text and "What to do: Stop" in text
    assert "link_narrow" not in text


def test_an_unknown_code_is_named():
    assert "no warning 'link_wide'" in slotbench("explain", "link_wide", code=2).stderr


def test_a_code_a_severity_or_a_word_may_be_asked_for():
    def found(*texts):
        return re.findall(r"^(\w+) \((\w+)\)$", slotbench("explain", *texts).stdout, re.M)

    assert found("Link-Slow") == found("link", "slow") == [("link_slow", "warning")]
    assert [code for code, _ in found("unstable", "gpu_busy", "unstable")] == ["unstable", "gpu_busy"]
    for text, severity in (("FAULT", "fault"), ("notes", "note"), ("UNSURE", "unreliable")):
        assert found(text) == [each for each in found() if each[1] == severity]
    assert {code for code, _ in found("riser")} == set(re.findall(r"^\| `(\w+)` \|.*riser", PAGE, re.M))


def test_a_text_that_matches_nothing_is_refused_even_beside_one_that_does():
    for texts in (["link_slow", "zebra"], ["_"], ["iser"]):
        done = slotbench("explain", *texts, code=2)
        assert f"'{texts[-1]}'" in done.stderr and done.stdout == ""
