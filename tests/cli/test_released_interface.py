"""What programs written against the first release rely on. Additions pass; a removal or a change fails.

tests/released/interface.json lists that release's keys with their types. Text that is meant for people is not pinned.
"""
import csv
import hmac
import io
import json
import shlex
import signal
import socket
from xml.etree import ElementTree

import pytest

import made_up_results as made_up
from harness import NO_VULKAN, ROOT, SCHEMA, slotbench
from net_harness import BRIEF, PATIENCE_S, TOKEN, Speaker, finish, lay_out_ntb, serving, start

RELEASED = ROOT / "tests/released"
PINNED = json.loads((RELEASED / "interface.json").read_text())
GPU_RESULT = RELEASED / "version-1-gpu.json"
JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number",
              type(None): "null"}


def offline(*arguments, code=0, **how):
    return slotbench(*arguments, code=code, env=NO_VULKAN, **how).stdout


def keys_of(value, path=""):
    """Each key at any depth, as "devices[].link.width", with the type of its value."""
    yield path, JSON_TYPES[type(value)]
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from keys_of(inner, f"{path}.{key}".lstrip("."))
    elif isinstance(value, list):
        for inner in value:
            yield from keys_of(inner, path + "[]")


def keys_of_schema(schema, path=""):
    """The same for a schema, with the words that a key may hold."""
    for choice in schema.get("anyOf", []) + schema.get("allOf", []):
        yield from keys_of_schema(choice, path)
    if "$ref" in schema:
        yield from keys_of_schema(SCHEMA["definitions"][schema["$ref"].split("/")[-1]], path)
    types = schema.get("type", [])
    for name in [types] if isinstance(types, str) else types:
        yield path, name
    for word in schema.get("enum", []) + schema.get("examples", []):
        yield path, json.dumps(word)
    for key, inner in schema.get("properties", {}).items():
        yield from keys_of_schema(inner, f"{path}.{key}".lstrip("."))
    if "items" in schema:
        yield from keys_of_schema(schema["items"], path + "[]")


def assert_keeps(name, keys):
    """A key that is pinned with no type has to be there, whatever it holds on this machine."""
    found = set(keys)
    paths = {path for path, _ in found}
    assert [path for path in PINNED[name] if path not in paths] == []
    assert [(path, kind) for path, kinds in PINNED[name].items() for kind in kinds.split()
            if (path, kind) not in found] == []


@pytest.fixture
def two_slots(tmp_path):
    return made_up.save_all(tmp_path / "slots", [made_up.full(), made_up.full("Chipset", 1)])


@pytest.mark.parametrize("flags", [
    "",
    "--quick",
    "run --device discrete --sizes 4K,1M --precision 0.5 --stride 128 --order random --loads vector --seed 1",
    "run --device 0 --sizes 4K..256M --precision 2% --order linear --loads scalar --host-memory cached --output -",
    "run --device all --host-memory write-combined --output-dir out --numa all",
    "run --device software --memory-type 1 --probes --soak 1 --output out.json --numa 0",
    "run --device 0000:01:00.0 --probe-event cpu/event=1/ --platform P --machine M --slot S --attachment chipset",
    "run --sysfs sys --expect-link 5x16",
    "run " + " ".join(PINNED["benchmarks"]) + " --soak 1",
    "devices --json",
])
def test_flags_are_understood_up_to_the_missing_device(flags, tmp_path):
    lay_out_ntb(tmp_path / "sys")
    offline(*shlex.split(flags), code=3, cwd=tmp_path)


@pytest.mark.parametrize("code, flags", [
    (0, "--version"), (0, "--help"), (0, "-h"), (0, "run --help"), (0, "manual man"), (0, "manual bash"),
    (2, "no-such-command"), (2, "run --no-such-flag"), (2, "run no-such-benchmark"), (2, "run --precision x"),
    (2, "run --output a.json --output-dir b"), (2, "run --output missing/folder/.."), (2, "compare missing.json"),
    (2, "report missing.json"), (2, "net serve --bind 0.0.0.0 --token-file missing"),
])
def test_exit_codes(code, flags, tmp_path):
    offline(*shlex.split(flags), code=code, cwd=tmp_path)


def test_a_missed_count_of_gpus_exits_4(tmp_path):
    slotbench("run", "cpu-host-latency", "--quick", "--expect-gpus", 9, cwd=tmp_path, code=4)


@pytest.mark.parametrize("sent, code", [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_exit_codes_of_signals(sent, code):
    with serving() as server:
        server.send_signal(sent)
        finish(server, code)


def test_every_benchmark_is_listed_by_its_name():
    listed = {line.split()[0] for line in offline("list").splitlines() if line.strip()}
    assert {*PINNED["benchmarks"], "net-stream", "net-round-trip", "net-raw"} <= listed


def test_the_schema_keeps_every_key_of_a_result():
    assert_keeps("result", keys_of_schema(SCHEMA))


def test_keys_of_a_run():
    done = slotbench("run", "upload-dma", "--quick", "--precision", 50, "--output", "-")
    assert json.loads(done.stdout)["schema_version"] == 1
    assert_keeps("run", keys_of(json.loads(done.stdout)))


def test_keys_of_devices():
    assert_keeps("devices", keys_of(json.loads(slotbench("devices", "--json").stdout)))


def test_keys_of_topology(tmp_path):
    lay_out_ntb(tmp_path)
    assert_keeps("topology", keys_of(json.loads(offline("topology", "--json", "--sysfs", tmp_path))))


def test_keys_of_compare(two_slots):
    compared = json.loads(offline("compare", "--json", *two_slots))
    assert_keeps("compare", keys_of(compared))
    (latency,) = [each for each in compared["comparisons"] if each["benchmark"] == "gpu-host-latency"]
    assert (latency["baseline_value"], latency["other_value"], latency["delta"]) == (650, 1220, 570)
    assert_keeps("compare net", keys_of(json.loads(offline("compare", "--json", made_up.save(
        two_slots[0].with_name("net.json"), made_up.net())))))


def test_a_limit_on_compare_decides_the_exit_code(two_slots):
    offline("compare", *two_slots, "--fail-above", "5%", code=4)
    offline("compare", *two_slots, "--fail-above", "250.5")


def test_keys_of_outliers(tmp_path):
    fleet = made_up.fleet(8, 1)
    offline("compare", "--outliers", *made_up.save_all(tmp_path, fleet))
    fleet[2]["benchmarks"][1] = made_up.entry("upload-dma", 5, "GB/s")
    fleet[5]["benchmarks"][0] = {"name": "gpu-host-latency", "status": "failed", "reason": "lost"}
    survey = json.loads(offline("compare", "--outliers", "--json", *made_up.save_all(tmp_path, fleet), code=4))
    assert_keeps("outliers", keys_of(survey))
    assert [each["machine"] for each in survey["outliers"] + survey["failures"]] == ["node-002", "node-005"]


def test_csv_columns_keep_their_places_and_values():
    heading, *rows = csv.reader(io.StringIO(offline("report", "--format", "csv", GPU_RESULT)))
    assert heading[:len(PINNED["csv"])] == PINNED["csv"]
    cells = [dict(zip(heading, row, strict=True)) for row in rows]
    measured = [each for each in json.loads(GPU_RESULT.read_text())["benchmarks"] if each["status"] == "measured"]
    assert [(row["benchmark"], row["kind"], float(row["value"])) for row in cells if row["value"]] == [
        (each["name"], "headline" if point is each["headline"] else "point", point["value"])
        for each in measured for point in (each["headline"], *each["points"]) if point.get("value") is not None]


def test_report_formats_and_their_default_places(two_slots, tmp_path):
    for form in ("html", "svg", "md", "csv"):
        printed = offline("report", *two_slots, "--format", form, cwd=tmp_path)
        written = (tmp_path / f"slotbench-report.{form}").read_text() if form in ("html", "svg") else printed
        assert {"html": "<html", "svg": "<svg", "md": "|", "csv": "file,source,"}[form] in written
        offline("report", *two_slots, "--output", f"named.{form}", cwd=tmp_path)
        assert (tmp_path / f"named.{form}").read_text()[:12] == written[:12]


@pytest.mark.parametrize("chart", PINNED["charts"])
def test_chart_names(chart, tmp_path):
    results = [made_up.net()] if "net" in chart else [made_up.full(), made_up.full("Chipset", 1)]
    drawn = offline("report", *made_up.save_all(tmp_path, results), "--chart", chart, "--output", "-")
    assert ElementTree.fromstring(drawn).tag.endswith("svg")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_result_stored_with_a_byte_order_mark_opens_whole(encoding, tmp_path):
    """Windows PowerShell's `>` writes UTF-16, with CR LF."""
    result = json.loads(GPU_RESULT.read_text())
    result["platform"]["name"] = "Büro 主板 🖥"
    text = json.dumps(result, ensure_ascii=False, indent=2)
    tables = []
    for stored in (text.encode(), ("\ufeff" + text.replace("\n", "\r\n")).encode(encoding)):
        (tmp_path / "result.json").write_bytes(stored)
        tables.append(offline("report", "--format", "csv", tmp_path / "result.json"))
    assert tables[0] == tables[1] and "Büro 主板 🖥" in tables[1]


def proof_of(token, challenge):
    return hmac.new(token.encode(), f"slotbench client {challenge}".encode(), "sha1").hexdigest()


@pytest.mark.parametrize("token", [TOKEN, "long " * 20 + "token"])
def test_the_server_keeps_the_handshake(token, tmp_path):
    (tmp_path / "token").write_text(token + "\n")
    with serving("--bind", "127.0.0.1", "--once", "--timeout", 60, "--token-file", tmp_path / "token",
                 "--sysfs", tmp_path, token="") as server:
        for key, verb in (("another", "refuse"), (token, "welcome")):
            client = Speaker(server.port)
            greeting = client.hear()
            assert (greeting["verb"], greeting["version"]) == ("slotbench", "2")
            client.say("open", proof=proof_of(key, greeting["challenge"]))
            answer = client.hear()
            assert answer["verb"] == verb and {"refuse": "reason", "welcome": "identity"}[verb] in answer
        client.say("ping")
        assert client.hear() == {"verb": "ping"}
        client.say("bye")
        finish(server)


def test_the_client_keeps_the_handshake():
    challenge = "000102030405060708090a0b0c0d0e0f"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE_S)
        client = start("run", "127.0.0.1", "--port", listener.getsockname()[1], "--quick", "--only", "net-stream",
                       *BRIEF, "--output", "-")
        with listener.accept()[0] as connection, connection.makefile("rb") as reader:
            greeting = f"slotbench\nchallenge={challenge}\nversion=2".encode()
            connection.sendall(len(greeting).to_bytes(2, "big") + greeting)
            answer = reader.read(int.from_bytes(reader.read(2), "big"))
    finish(client, 1)
    assert answer == f"open\nproof={proof_of(TOKEN, challenge)}".encode()


def test_flags_and_keys_of_net_run(tmp_path):
    (tmp_path / "token").write_text(TOKEN)
    finish(start("run", "--sizes", "512,1K", "--reverse", "--only", "net-stream,net-round-trip", "--no-delay", *BRIEF,
                 "--token-file", tmp_path / "token", "--output-dir", tmp_path, "--platform", "P", "--machine", "M",
                 "--sysfs", tmp_path))
    (saved,) = tmp_path.glob("*/*.json")
    assert_keeps("net run", keys_of(json.loads(saved.read_text())))


def test_flags_of_net_ntb(tmp_path):
    lay_out_ntb(tmp_path)
    offline("net", "ntb", "--device", "0000:03:00.1", "--peer", 0, "--sizes", "512..1M", "--repeats", 5, "--timeout",
            30, "--sysfs", tmp_path, "--output-dir", tmp_path / "out", code=3)
    imported = offline("net", "ntb", "--import", ROOT / "tests/fuzz/seeds/ntb_perf/run", "--platform", "P",
                       "--machine", "M", "--output", "-")
    assert_keeps("net ntb", keys_of(json.loads(imported)))
