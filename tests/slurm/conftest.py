"""A Slurm cluster of four nodes with four simulated GPUs each. scripts/test-slurm makes the namespaces for it."""
import json
import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/cli"))

from harness import BUILD  # noqa: E402
from simulating import gpus_of, server  # noqa: E402

UNPACKED = Path(os.environ["SLOTBENCH_UNPACKED"])
PLUGINS = next(UNPACKED.glob("usr/lib/*/slurm-wlm"))
NODES = ["node1", "node2", "node3", "node4"]
ADDRESSES = [gpu["address"] for gpu in gpus_of(server(2))]
SLURM_CONF = """
ClusterName=test
SlurmctldHost=localhost
SlurmUser=root
PluginDir={plugins}
PlugStackConfig=/dev/null
MailProg=/bin/true
AuthInfo=socket={folder}/munge
StateSaveLocation={folder}/state
SlurmctldPidFile={folder}/slurmctld.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdSpoolDir={folder}/%n.spool
SlurmdPidFile={folder}/%n.pid
SlurmdLogFile={folder}/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0,nohold_on_prolog_fail
SlurmdParameters=config_overrides
GresTypes=gpu
Prolog={folder}/prolog
PrologFlags=Alloc
HealthCheckProgram={folder}/health
HealthCheckInterval=3
NodeName=node[1-4] NodeAddr=127.0.0.1,127.0.0.1,127.0.0.1,127.0.0.1 Port=[7001-7004] CPUs=4 Gres=gpu:h100:4
PartitionName=all Nodes=ALL Default=YES
"""


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.2)


class Cluster:
    def __init__(self, folder):
        self.folder = folder
        self.daemons = []
        self.settings = {"PATH": f"{folder}:{UNPACKED}/usr/bin:/usr/bin:/bin", "LD_LIBRARY_PATH": str(PLUGINS),
                         "SLURM_CONF": str(folder / "slurm.conf")}
        conf = SLURM_CONF.format(plugins=PLUGINS, folder=folder)
        (folder / "slurm.conf").write_text(conf)
        (folder / "gres.conf").write_text(f"Name=gpu Type=h100 File={folder}/gpu[0-3]\n")
        for index in range(len(ADDRESSES)):
            (folder / f"gpu{index}").symlink_to(f"/dev/{('null', 'zero', 'full', 'random')[index]}")
        # Under Debian's own names the daemons drop every gres.
        for name in ("slurmctld", "slurmd", "slurmstepd"):
            (folder / name).symlink_to(UNPACKED / f"usr/sbin/{name}-wlm")
        self.script("slotbench", f'exec {shlex.quote(str(BUILD))}/simulated_slotbench '
                                 f'{folder}/"${{SLURMD_NODENAME:-node1}}.machine" "$@" '
                                 f'2> >(tee -a {folder}/"$SLURMD_NODENAME.said" | grep -v ^simulator: >&2)')
        self.script("logger", f'echo "${{@: -1}}" >> {folder}/"$SLURMD_NODENAME.syslog"')
        self.reset()

    def script(self, name, line):
        draft = self.folder / "draft"
        draft.write_text(f"#!/bin/bash\n{line}\n")
        draft.chmod(0o755)
        draft.replace(self.folder / name)

    def use_node_check(self, role, *settings):
        """As the "prolog" or for "health", with these lines in its settings."""
        lines = [*(f"export {name}={value}" for name, value in self.settings.items()),
                 f"SLOTBENCH_RESULTS={self.folder}/$SLURMD_NODENAME.results",
                 f"SLOTBENCH_METRICS={self.folder}/$SLURMD_NODENAME.prom", "SLOTBENCH_TIMEOUT=200", *settings]
        Path("/etc/default/slotbench").write_text("\n".join(lines) + "\n")
        self.script(role, f"exec {shlex.quote(str(ROOT))}/scripts/slurm/node-check")

    def fit(self, node, machine):
        """Each GPU gets a harmless fault, by which the simulator tells that it was loaded."""
        tripwires = [{"kind": "stall", "gpu": address, "times": 1} for address in ADDRESSES]
        (self.folder / f"{node}.machine").write_text(json.dumps({**machine, "faults": tripwires}))

    def text(self, name):
        return (self.folder / name).read_text() if (self.folder / name).exists() else ""

    def loaded_gpus(self, node):
        return [index for index in range(len(ADDRESSES)) if f"fault {index} struck" in self.text(f"{node}.said")]

    def reset(self):
        for role in ("prolog", "health"):
            self.script(role, "true")
        for node in NODES:
            self.fit(node, server(2))
            for file in ("said", "syslog", "prom"):
                (self.folder / f"{node}.{file}").unlink(missing_ok=True)

    def start(self, *command):
        self.daemons.append(subprocess.Popen(list(map(str, command)), env=self.settings, stdin=subprocess.DEVNULL,
                                             stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    def run(self, *command, code=0):
        done = subprocess.run(list(map(str, command)), env=self.settings, cwd=self.folder, stdin=subprocess.DEVNULL,
                              capture_output=True, encoding="utf-8", timeout=240)
        assert code is None or done.returncode == code, done.stdout + done.stderr + self.text("slurmctld.log")[-2000:]
        return done.stdout

    def states(self):
        return dict(line.split() for line in self.run("sinfo", "-hN", "--format=%N %T", code=None).splitlines())

    def drained(self):
        """The reason for each."""
        return dict(line.split(" ", 1) for line in self.run("sinfo", "-hN", "-tdrain", "--format=%N %E").splitlines())

    def wait_for_idle(self):
        wait_until(lambda: self.states() == dict.fromkeys(NODES, "idle"))


@pytest.fixture(scope="session")
def slurm(tmp_path_factory):
    assert "timeout" in Path("/proc/1/cmdline").read_text(), "scripts/test-slurm runs these tests, in namespaces"
    # With 127.0.0.1 alone, names do not resolve.
    subprocess.run(["sh", "-ec", "ip link set lo up; ip address add 127.0.0.2/8 dev lo; hostname localhost;"
                                 "mount -t tmpfs none /etc/default; mount -t tmpfs none /run"], check=True)
    made = Cluster(tmp_path_factory.mktemp("slurm"))
    folder = made.folder
    made.run(UNPACKED / "usr/sbin/mungekey", f"--keyfile={folder}/munge.key")
    made.start(UNPACKED / "usr/sbin/munged", "--foreground", "--force", f"--socket={folder}/munge",
               *(f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")))
    wait_until((folder / "munge").exists)
    made.start(folder / "slurmctld", "-D")
    for node in NODES:
        made.start(folder / "slurmd", "-D", "-N", node, "-d", folder / "slurmstepd")
    made.wait_for_idle()
    return made


@pytest.fixture
def cluster(slurm):
    yield slurm
    slurm.reset()
    slurm.run("scancel", "--partition=all")
    for node in slurm.drained():
        slurm.run("scontrol", "update", f"NodeName={node}", "State=RESUME")
    slurm.wait_for_idle()
