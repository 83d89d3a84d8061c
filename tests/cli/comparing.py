"""Runs `slotbench compare` and `slotbench report` without Vulkan."""
import json

from harness import NO_VULKAN, ROOT, slotbench

PUBLISHED = ROOT / "results/published"


def compare(*arguments, code=0):
    return slotbench("compare", *arguments, code=code, env=NO_VULKAN)


def words(*arguments, code=0):
    """All that is printed with --details, without the breaks of its lines."""
    return " ".join(compare(*arguments, "--details", code=code).stdout.split())


def document(*arguments, code=0):
    return json.loads(compare(*arguments, "--json", code=code).stdout)


def report(*arguments):
    return slotbench("report", *arguments, "--output", "-", env=NO_VULKAN).stdout
