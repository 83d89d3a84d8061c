"""Has Ansible print each task's end on each host as a line of JSON, which scripts/fleet reads."""
import json
from typing import Any

from ansible.plugins.callback import CallbackBase  # type: ignore


class CallbackModule(CallbackBase):  # type: ignore
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "fleet_events"

    def emit(self, state: str, result: Any) -> None:
        details = {key: result._result[key] for key in ("msg", "rc", "stdout", "stderr") if key in result._result}
        event = {"host": result._host.get_name(), "task": result._task.get_name(), "state": state, **details}
        print(json.dumps(event, default=str), flush=True)

    def v2_runner_on_ok(self, result: Any) -> None:
        self.emit("ok", result)

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self.emit("failed", result)

    def v2_runner_on_unreachable(self, result: Any) -> None:
        self.emit("unreachable", result)
