"""The files of scripts/slurm, under a real Slurm."""
import json
import re

import pytest

from conftest import ADDRESSES, NODES, ROOT, wait_until
from simulating import device, server

SURVEY = ROOT / "scripts/slurm/survey.sbatch"
BAD = 2


def with_bad_link():
    machine = server(2)
    card = device(machine, ADDRESSES[BAD])
    for end in (card, device(machine, card["parent"])):
        end["link_width"] = 2
    return machine


def verdicts(file):
    return {gpu["address"]: gpu["verdict"] for gpu in json.loads(file.read_text())["gpus"]}


def survey(cluster, name, *options, code):
    """The job's output, and the folder of its results."""
    job = cluster.run("sbatch", "--parsable", f"--output={name}.out", *options, SURVEY, name, "--quick").strip()
    wait_until(lambda: not cluster.run("squeue", "-h"))
    assert f" ExitCode={code}:0" in cluster.run("scontrol", "show", "job", job), cluster.text(f"{name}.out")
    (folder,) = (cluster.folder / name).iterdir()
    return cluster.text(f"{name}.out"), folder


def outcomes(output):
    return dict(re.findall(r"^(node\d)  ([A-Z ]+): ", output, re.M))


def test_a_survey_of_four_nodes_finds_the_one_bad_gpu(cluster):
    cluster.fit("node3", with_bad_link())
    output, folder = survey(cluster, "a survey", "--nodes=4", "--gpus-per-node=1", code=4)
    assert outcomes(output) == {**dict.fromkeys(NODES, "OK"), "node3": "FAULT"}
    assert json.loads((folder / "node3.json").read_text())["summary"] in output
    found = {(node, address): verdict
             for node in NODES for address, verdict in verdicts(folder / f"{node}.json").items()}
    assert len(found) == 16
    assert {gpu: verdict for gpu, verdict in found.items() if verdict != "ok"} == {("node3", ADDRESSES[BAD]): "fault"}
    assert "node3" in (folder / "report.html").read_text() and not cluster.drained()


def test_a_survey_never_passes_a_node_that_it_could_not_check(cluster):
    cluster.fit("node1", server(2, state="busy"))
    (cluster.folder / "node2.machine").write_text("damaged")
    output, _ = survey(cluster, "unchecked", "--nodelist=node[1-2]", "--nodes=2", code=1)
    assert outcomes(output) == {"node1": "INCONCLUSIVE", "node2": "NOT CHECKED"} and "node2.machine" in output


def test_the_prolog_drains_the_bad_node_alone_and_leaves_a_busy_one(cluster):
    cluster.fit("node2", server(2, state="busy"))
    cluster.fit("node3", with_bad_link())
    cluster.use_node_check("prolog")
    assert cluster.run("srun", "--nodelist=node1,node2,node4", "--gpus-per-node=4", "echo", "ran") == "ran\n" * 3
    assert "ended with 5" in cluster.text("node2.syslog") and not cluster.drained()

    cluster.run("sbatch", "--nodelist=node3", "--gpus=4", "--output=/dev/null", "--wrap=touch started")
    wait_until(lambda: "ended with" in cluster.text("node3.syslog") and cluster.run("squeue", "-h", "-tPD"))
    summary = json.loads(cluster.text("node3.results/gpus-0,1,2,3.json"))["summary"]
    assert cluster.drained() == {"node3": f"slotbench: FAULT: {summary}"} and ADDRESSES[BAD] in summary
    assert not (cluster.folder / "started").exists()
    assert f'machine="node3",address="{ADDRESSES[BAD]}",verdict="fault"}} 1' in cluster.text("node3.prom")


def test_the_prolog_loads_only_the_gpus_of_its_job(cluster):
    cluster.fit("node3", with_bad_link())
    cluster.use_node_check("prolog")
    cluster.run("srun", "--nodelist=node3", "true")
    assert cluster.loaded_gpus("node3") == []
    cluster.run("srun", "--nodelist=node3", "--gpus=2", "true")
    assert cluster.loaded_gpus("node3") == [0, 1] and not cluster.drained()


@pytest.mark.parametrize("setting, status", [("SLOTBENCH_ARGUMENTS=(--quikc)", 2),
                                             ("SLOTBENCH=hang SLOTBENCH_TIMEOUT=1 SLOTBENCH_METRICS=", 124)])
def test_a_check_that_gives_no_verdict_is_logged_and_costs_no_node(cluster, setting, status):
    cluster.script("hang", "exec sleep 600")
    cluster.use_node_check("prolog", setting)
    assert cluster.run("srun", "--nodelist=node1", "--gpus=1", "echo", "ran") == "ran\n"
    assert f"ended with {status}" in cluster.text("node1.syslog") and not cluster.drained()


def test_each_task_loads_only_its_own_gpus(cluster):
    cluster.run("srun", "--nodelist=node1", "--ntasks=2", "--gpus-per-task=2", "sh", "-c",
                "cp node1.machine task$SLURM_PROCID.machine; export SLURMD_NODENAME=task$SLURM_PROCID;"
                "slotbench check --quick --output $SLURMD_NODENAME.json")
    for task, own in enumerate(([0, 1], [2, 3])):
        assert cluster.loaded_gpus(f"task{task}") == own
        assert verdicts(cluster.folder / f"task{task}.json") == {ADDRESSES[index]: "ok" for index in own}


def test_the_health_check_drains_an_idle_bad_node_and_touches_no_job_or_earlier_reason(cluster):
    for node in NODES[1:]:
        cluster.fit(node, with_bad_link())
    cluster.run("sbatch", "--nodelist=node2", "--gpus=1", "--output=/dev/null", "--wrap=sleep 600")
    cluster.run("scontrol", "update", "NodeName=node4", "State=DRAIN", "Reason=a new fan")
    wait_until(lambda: cluster.states()["node2"] == "mixed")
    cluster.use_node_check("health")
    wait_until(lambda: "node3" in cluster.drained() and "ended with 0" in cluster.text("node1.syslog"))
    reasons = cluster.drained()
    assert reasons.keys() == {"node3", "node4"} and ADDRESSES[BAD] in reasons["node3"]
    assert reasons["node4"] == "a new fan" and cluster.loaded_gpus("node2") == cluster.loaded_gpus("node4") == []
