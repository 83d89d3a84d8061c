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
