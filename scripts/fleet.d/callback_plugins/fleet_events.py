"""Has Ansible print each task's end on each host as a line of JSON, which scripts/fleet reads."""
import json
from typing import Any

from ansible.plugins.callback import CallbackBase  # type: ignore

# The last two hold the host's own words where its Python could not run Ansible's module.
DETAILS = ("msg", "rc", "stdout", "stderr", "module_stdout", "module_stderr")


def part_of(result: Any, name: str) -> Any:
    """ansible-core 2.19 made these public, and is to drop the names with an underscore."""
    return getattr(result, name if hasattr(result, name) else f"_{name}")


class CallbackModule(CallbackBase):  # type: ignore
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "fleet_events"

    def emit(self, state: str, result: Any) -> None:
        returned, host, task = (part_of(result, name) for name in ("result", "host", "task"))
        details = {key: returned[key] for key in DETAILS if key in returned}
        event = {"host": host.get_name(), "task": task.get_name(), "state": state, **details}
        print(json.dumps(event, default=str), flush=True)

    def v2_runner_on_ok(self, result: Any) -> None:
        self.emit("ok", result)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self.emit("failed", result)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self.emit("unreachable", result)
