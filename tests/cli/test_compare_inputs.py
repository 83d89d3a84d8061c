"""Result files as people really have them."""
import json
import os
import shutil

import pytest

from harness import NO_VULKAN, ROOT, slotbench
from made_up_results import minimal, save, save_all

FAR = minimal(1221, "größe", 1)
TEXT = json.dumps(FAR, indent=2, ensure_ascii=False, sort_keys=True).replace("\n", "\r\n")


def only_comparison(*paths):
    done = slotbench("compare", *paths, "--json", env=NO_VULKAN)
    (found,) = json.loads(done.stdout)["comparisons"]
    return found, done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_every_encoding_gives_the_same_figures_and_names(tmp_path, encoding):
    save(tmp_path / "near.json", minimal(651))
    (tmp_path / "插槽 ü").mkdir()
    (tmp_path / "插槽 ü/FAR.JSON").write_bytes(TEXT.encode(encoding))
    found, problems = only_comparison(tmp_path)
    assert (found["delta"], found["other_label"], problems) == (570, "größe", "")
    assert found["other"] == [str(tmp_path / "插槽 ü/FAR.JSON")]


def test_another_encoding_is_refused_with_the_place(tmp_path):
    (tmp_path / "ansi.json").write_bytes(TEXT.encode("cp1252"))
    before = TEXT[:TEXT.index("ö")].split("\n")
    assert (f"not UTF-8 or UTF-16 at line {len(before)}, column {len(before[-1]) + 1}"
            in slotbench("compare", tmp_path / "ansi.json", code=2).stderr)


def test_in_a_folder_only_damaged_results_are_named(tmp_path):
    save_all(tmp_path, [minimal(651), FAR])
    shutil.copy(ROOT / "results/schema.json", tmp_path)
    (tmp_path / "list.json").write_text("[1, 2]")
    (tmp_path / "lock.json").write_text('{"schema_version": 2, "packages": []}')
    (tmp_path / "._0000.json").write_bytes(b"\0\5\26\7")
    (tmp_path / "notes.txt").write_text("{")
    (tmp_path / "circle").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.json")
    (tmp_path / "cut.json").write_text(TEXT[:200])
    found, problems = only_comparison(tmp_path)
    assert len(found["baseline"]) == len(found["other"]) == 1
    (line,) = problems.splitlines()
    assert "cut.json" in line and "cut short" in line


@pytest.mark.parametrize("command", ["compare", "report"])
@pytest.mark.parametrize("text, cause", [
    (TEXT[:200], "cut short"),
    ("", "empty"),
    ('{"name": "other"}', "no slotbench result"),
    ('{"a": "invalid string: ill-formed UTF-8\n"}', "not valid JSON"),
    ("name,value\n", "not valid JSON at line 1"),
    (json.dumps({**FAR, "schema_version": 2}), "newer"),
    ('{"schema_version": 2}', "newer"),
    (json.dumps({**FAR, "benchmarks": [{"name": 3}]}), "benchmarks[0].name should be text"),
    ("[" * 100000, "nested more than 64 deep"),
    (None, "No such file"),
], ids=lambda value: str(value)[:20])
def test_a_bad_file_named_outright_is_refused_with_its_cause(tmp_path, command, text, cause):
    if text is not None:
        (tmp_path / "bad.json").write_text(text)
    done = slotbench(command, save(tmp_path / "good.json", FAR), "bad.json", code=2, cwd=tmp_path)
    assert done.stdout == "" and "bad.json" in done.stderr and cause in done.stderr
    assert not list(tmp_path.glob("*.html"))


def test_a_huge_file_is_refused(tmp_path):
    with open(tmp_path / "huge.json", "wb") as file:
        file.truncate(64 * 1024 ** 2 + 1)
    assert "larger than 64 MiB" in slotbench("compare", tmp_path / "huge.json", code=2).stderr


def test_a_folder_without_results_is_an_error(tmp_path):
    assert "no result" in slotbench("compare", tmp_path, code=2).stderr
