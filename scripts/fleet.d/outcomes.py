"""What became of each host, and the folder that keeps it."""
import base64
import hashlib
import io
import itertools
import json
import re
import tarfile
import zlib
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, Optional

from ansible_runs import BadInput, Event

STATE_FILE = "fleet.state"  # JSON, under a name that a search for results passes over
REPORT_FILE = "report.html"
LOG_FILE = "ansible.log"
TIMEOUT_EXIT_CODE = 124
VERDICT_EXIT_CODES = {"ok": 0, "warning": 0, "fault": 4, "inconclusive": 5}


@dataclass
class Outcome:
    status: str = "unfinished"  # or check's verdict, or ok, software, failed, timed out, unreachable
    detail: str = ""
    files: list[str] = field(default_factory=list)  # relative to the folder

    def succeeded(self, require_gpu: bool) -> bool:
        return self.status in ("ok", "warning") or (self.status == "software" and not require_gpu)

    def is_settled(self, require_gpu: bool) -> bool:
        """A retry leaves a fault alone: one that comes and goes would pass at the second try."""
        return self.succeeded(require_gpu) or self.status == "fault"


def folder_name(host: str) -> str:
    """The host's name as one path component. What could not stand there is written as in a URL."""
    name = re.sub(r"^\.|[%/\x00-\x1f\x7f]", lambda found: f"%{ord(found[0]):02X}", host)
    if name in (STATE_FILE, REPORT_FILE, LOG_FILE):
        name = name.replace(".", "%2E")
    if len(name.encode()) > 200:
        name = name.encode()[:180].decode(errors="ignore") + "%" + hashlib.sha256(host.encode()).hexdigest()[:16]
    return name


def unpack(archive_base64: str) -> dict[str, bytes]:
    """The result files that a host sent, by their bare names. No path of the host's choosing is used."""
    files = {}
    with tarfile.open(fileobj=io.BytesIO(base64.b64decode(archive_base64))) as archive:
        for member in archive:
            name = PurePosixPath(member.name).name
            if member.isfile() and re.fullmatch(r"\w[\w.+-]*\.json", name) and (data := archive.extractfile(member)):
                files[name] = data.read()
    return files


def last_words(text: str) -> str:
    """slotbench's own last message if there is one, else the last line."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    messages = [line.removeprefix("slotbench: ") for line in lines if line.startswith("slotbench: ")]
    return (messages or lines or [""])[-1]


def cause_of(event: Event, message: str) -> str:
    """Why a step failed, in the host's own words where it sent any."""
    said = "\n".join(event.get(key) or "" for key in ("stderr", "module_stdout", "module_stderr"))
    cause = last_words(re.sub(r"(?m)^(Shared connection|Connection) to .* closed\.", "", said))
    if cause.startswith("SyntaxError"):
        return f"{cause}. Its Python may be too old for this Ansible: name a newer one in ansible_python_interpreter."
    return cause or message


def outcome_of_runs(results: list[Any]) -> Outcome:
    devices = [result["device"] for result in results]
    unseen = " ".join(dict.fromkeys(warning["message"] for result in results
                                    for warning in result.get("warnings", []) if warning["code"] == "gpu_unseen"))
    names = ", ".join(device["name"] for device in devices)
    if any(device["type"] == "software" for device in devices):
        detail = f"a software device, so no GPU and no PCIe link was measured: {names}"
        return Outcome("software", f"{detail}. {unseen}" if unseen else detail)
    return Outcome("failed", unseen) if unseen else Outcome("ok", names)


def outcome_of(results: list[Any], event: Event) -> Outcome:
    """What a host's files and exit code amount to."""
    if event["rc"] == TIMEOUT_EXIT_CODE:
        return Outcome("timed out", "the measurement outlasted --timeout")
    check = next((result for result in results if result.get("kind") == "machine"), None)
    if check and event["rc"] == VERDICT_EXIT_CODES[check["verdict"]]:
        return Outcome(check["verdict"], str(check["summary"]))
    if event["rc"] != 0:
        return Outcome("failed", f"exit {event['rc']}: {last_words(event['stderr'])}")
    return outcome_of_runs(results) if results else Outcome("failed", "slotbench saved no result")


def holds_json(file: Path) -> bool:
    try:
        json.loads(file.read_bytes())
    except (OSError, ValueError):
        return False
    return True


class FleetFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.run_arguments: list[str] = []
        self.outcomes: dict[str, Outcome] = {}

    def load(self) -> None:
        try:
            state = json.loads((self.path / STATE_FILE).read_text())
            self.run_arguments = list(state["run_arguments"])
            self.outcomes = {host: Outcome(**outcome) for host, outcome in state["hosts"].items()}
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise BadInput(f"{self.path} holds no earlier run to retry ({error}). Give the same -o as then.") from error

    def drop_lost_files(self) -> None:
        """Fails each host whose result is gone or damaged, so that the report does without it and a retry runs it."""
        for outcome in self.outcomes.values():
            if lost := [file for file in outcome.files if not holds_json(self.path / file)]:
                outcome.files = [file for file in outcome.files if file not in lost]
                if outcome.succeeded(require_gpu=False):
                    outcome.status, outcome.detail = "failed", f"its result is missing or damaged: {', '.join(lost)}"

    def save(self) -> None:
        hosts = {host: asdict(outcome) for host, outcome in self.outcomes.items()}
        draft = self.path / f".{STATE_FILE}.new"
        draft.write_text(json.dumps({"run_arguments": self.run_arguments, "hosts": hosts}, indent=1) + "\n")
        draft.replace(self.path / STATE_FILE)

    def keep(self, host: str, name: str, data: bytes) -> str:
        """Saves a result under the host's folder, never over another."""
        folder = self.path / folder_name(host)
        folder.mkdir(exist_ok=True)
        names = itertools.chain([name], (f"{Path(name).stem}-{number}.json" for number in itertools.count(2)))
        file = next(folder / each for each in names if not (folder / each).exists())
        file.write_bytes(data)
        return str(file.relative_to(self.path))

    def take(self, event: Event) -> Optional[Outcome]:
        """Returns the host's outcome if this event settles it."""
        host = event["host"]
        if self.outcomes[host].status != "unfinished":
            return None
        message = " ".join(str(event.get("msg", "")).split())
        if event["state"] == "unreachable":
            outcome = Outcome("unreachable", message)
        elif event["task"] == "Measure" and event.get("stdout"):
            outcome = self.take_measurement(event)
        elif event["state"] == "failed" and ("expected time frame" in message or "Timed out" in message):
            outcome = Outcome("timed out", f"it hung at the step '{event['task']}'")
        elif event["state"] == "failed":
            outcome = Outcome("failed", f"{event['task']}: {cause_of(event, message)}")
        else:
            return None
        self.outcomes[host] = outcome
        self.save()
        return outcome

    def take_measurement(self, event: Event) -> Outcome:
        try:
            sent = unpack(event["stdout"])
            outcome = outcome_of([json.loads(data) for data in sent.values()], event)
        except (ValueError, KeyError, TypeError, AttributeError, EOFError, OSError, tarfile.TarError,
                zlib.error) as error:
            return Outcome("failed", f"what it sent is no result: {error}")
        outcome.files = [self.keep(event["host"], name, data) for name, data in sent.items()]
        return outcome
