"""Runs Ansible: lists an inventory's hosts, and plays the playbook on some of them."""
import contextlib
import json
import os
import shlex
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generator

HERE = Path(__file__).resolve().parent
LONGEST_STEP_S = 120  # for all but the measurement
SHORTEST_STEP_S = 20

Event = dict[str, Any]


class BadInput(Exception):
    """What the user gave cannot be used. The text says why."""


@dataclass
class Plan:
    inventories: list[str]  # none means this machine
    hosts: list[str]
    binary: Path
    command: str  # run or check
    arguments: list[str]
    jobs: int
    timeout_s: int


def ansible_environment() -> dict[str, str]:
    return {
        "ANSIBLE_PIPELINING": "true",
        "ANSIBLE_PYTHON_INTERPRETER": "auto_silent",
        **os.environ,
        "LC_ALL": "C.UTF-8",
        "PYTHONDONTWRITEBYTECODE": "1",
        "ANSIBLE_NOCOLOR": "true",
        "ANSIBLE_FORCE_COLOR": "false",
        "ANSIBLE_VERBOSITY": "0",
        "ANSIBLE_ANY_ERRORS_FATAL": "false",
        "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED": "true",
    }


def inventory_options(inventories: list[str]) -> list[str]:
    return [f"--inventory={inventory}" for inventory in inventories]


def list_hosts(inventories: list[str], pattern: str) -> list[str]:
    if not inventories:
        return ["localhost"]
    for inventory in inventories:
        if "," not in inventory and not os.path.exists(inventory):
            raise BadInput(f"there is no inventory {inventory}. For a list of hosts, end it with a comma: -i node1,")
    done = subprocess.run(["ansible", *inventory_options(inventories), "--list-hosts", "--", pattern],
                          env=ansible_environment(), stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    if done.returncode != 0:
        raise BadInput("Ansible cannot read the inventory:\n" + done.stderr.strip())
    hosts = [line[4:] for line in done.stdout.split("\n") if line.startswith("    ")]
    if not hosts:
        raise BadInput("the inventory has no host" + ("." if pattern == "all" else f" that matches {pattern}."))
    return hosts


def as_text(text: str) -> dict[str, str]:
    """Ansible's mark for a string that it must not take for a template."""
    return {"__ansible_unsafe": text}


def fleet_group(plan: Plan) -> dict[str, Any]:
    """An inventory to lay over the user's."""
    shared: dict[str, Any] = {"fleet_binary": as_text(str(plan.binary)), "fleet_timeout_s": plan.timeout_s,
                              "fleet_step_timeout_s": max(SHORTEST_STEP_S, min(plan.timeout_s, LONGEST_STEP_S))}
    if not plan.inventories:
        shared.update(ansible_connection="local", ansible_python_interpreter=as_text(sys.executable))
    hosts = {host: {"fleet_quoted_arguments": as_text(shlex.join([plan.command, f"--machine={host}", *plan.arguments]))}
             for host in plan.hosts}
    return {"slotbench_fleet": {"hosts": hosts, "vars": shared}}


def braced_names(hosts: list[str]) -> str:
    """An inventory to lay under the user's. Ansible would take a name with braces for a template, and keeps the mark
    against that only from the inventory that names the host first."""
    lines = [f"    !unsafe {json.dumps(host, ensure_ascii=False)}:\n" for host in hosts if "{" in host]
    return "slotbench_fleet:\n  hosts:\n" + "".join(lines)


def play(plan: Plan, log: Path) -> Generator[Event, None, None]:
    """Yields the events of callback_plugins/fleet_events.py as they happen. Ansible's own words go to the log."""
    with tempfile.TemporaryDirectory(prefix="slotbench-inventory-") as folder, log.open("w", encoding="utf-8") as words:
        underlay, overlay = Path(folder, "names.yml"), Path(folder, "fleet.json")
        underlay.write_text(braced_names(plan.hosts), encoding="utf-8")
        overlay.write_text(json.dumps(fleet_group(plan)))
        inventories = inventory_options([str(underlay), *plan.inventories, str(overlay)])
        command = ["ansible-playbook", *inventories, f"--forks={plan.jobs}", str(HERE / "playbook.yml")]
        # In a session of its own ssh has no terminal, so it fails where it would wait for an answer.
        with subprocess.Popen(command, env={**ansible_environment(), "ANSIBLE_STDOUT_CALLBACK": "fleet_events"},
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=words, encoding="utf-8",
                              start_new_session=True) as ansible:
            assert ansible.stdout
            try:
                for line in ansible.stdout:
                    if line.startswith('{"host": '):
                        event = json.loads(line)
                        if said := event.get("module_stdout", "") + event.get("module_stderr", ""):
                            print(f"{event['host']}, at the step '{event['task']}':\n{said}", file=words)
                        yield event
                    else:
                        words.write(line)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(ansible.pid, signal.SIGTERM)  # also any ssh that still waits for a hanging host
