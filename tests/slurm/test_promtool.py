"""Prometheus's own tool reads the metrics, and the manual's alert rules."""
import json
import re
import subprocess

from conftest import ROOT, UNPACKED
from simulating import example, gpus_of, simulate

PROMTOOL = UNPACKED / "usr/bin/promtool"
MANUAL = (ROOT / "docs/cluster.md").read_text()


def promtool(*arguments, text=""):
    done = subprocess.run([PROMTOOL, *arguments], input=text, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


def test_promtool_accepts_every_metric_and_the_manual_lists_just_those(tmp_path):
    machine = example("server")
    gpus_of(machine)[0]["gpu"]["neighbour"] = "uploads"
    gpus_of(machine)[1]["gpu"]["state"] = "dead"
    simulate(tmp_path, machine, "check", "--quick", "--machine", 'a "node"\\ ü', "--expect-gpus", 5,
             "--output", "a.json", code=4)
    again = json.loads((tmp_path / "a.json").read_text())
    again["peers"] = [{"from": gpus_of(machine)[2]["address"], "to": gpus_of(machine)[3]["address"],
                       "route": "direct", "status": "measured", "gb_per_s": 25}]
    (tmp_path / "b.json").write_text(json.dumps(again))
    metrics = simulate(tmp_path, machine, "report", ".", *(ROOT / "tests/released").glob("version-1-*.json"),
                       "--format", "prometheus").stdout
    promtool("check", "metrics", text=metrics)
    series = [line.rsplit(" ", 1)[0] for line in metrics.splitlines() if not line.startswith("#")]
    assert len(series) == len(set(series))
    assert {name.split("{")[0] for name in series} == set(re.findall(r"`(slotbench_\w+)`", MANUAL.split("## Prom")[1]))


def test_the_manuals_rules_alert_on_a_fault_and_on_silence(tmp_path):
    (tmp_path / "rules.yml").write_text(re.search(r"```yaml\n(.*?)```", MANUAL, re.S)[1])
    gpu = {"machine": "node3", "address": "0000:07:00.0", "verdict": "fault"}
    history = {'slotbench_gpu_verdict{machine="node3",address="0000:07:00.0",verdict="fault"}': 1,
               'slotbench_check_verdict{machine="node3",verdict="fault"}': 1,
               'slotbench_gpu_verdict{machine="node1",address="0000:07:00.0",verdict="fault"}': 0,
               'slotbench_check_verdict{machine="node2",verdict="fault"}': 1,
               'slotbench_check_timestamp_seconds{machine="node1"}': -8 * 86400,
               'slotbench_check_timestamp_seconds{machine="node3"}': 0}
    alerts = {"SlotFault": [gpu, {"machine": "node2", "verdict": "fault"}], "SlotsUnchecked": [{"machine": "node1"}]}
    case = {"interval": "1m",
            "input_series": [{"series": name, "values": f"{value}+0x9"} for name, value in history.items()],
            "alert_rule_test": [{"eval_time": "5m", "alertname": name,
                                 "exp_alerts": [{"exp_labels": each} for each in labels]}
                                for name, labels in alerts.items()]}
    (tmp_path / "test.json").write_text(json.dumps({"rule_files": ["rules.yml"], "tests": [case]}))
    promtool("test", "rules", tmp_path / "test.json")
