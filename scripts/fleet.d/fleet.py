"""Runs `slotbench check` or `run` on each Linux host of an Ansible inventory, and writes one report."""
import argparse
import contextlib
import itertools
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Optional

from ansible_runs import BadInput, Plan, list_hosts, play
from outcomes import LOG_FILE, REPORT_FILE, VERDICT_EXIT_CODES, FleetFolder, Outcome, last_words

ROOT = Path(__file__).resolve().parents[2]
BAD_INPUT, LIMIT_MISSED = 2, 4  # slotbench's exit codes


def positive(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 1_000_000:
        raise argparse.ArgumentTypeError("give a whole number from 1 to 1000000")
    return int(text)


def parse_options(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/fleet", usage="%(prog)s [-i INVENTORY] [-o DIR] [OPTION...] [-- [check] ARGS]",
        description=__doc__,
        epilog="ARGS go to `slotbench run`, or to `slotbench check` after that word. Exit: 0 all hosts succeeded, "
               "1 some did not, 2 bad arguments, 4 a check found a fault, 5 a check was inconclusive.")
    add = parser.add_argument
    add("-i", "--inventory", action="append", default=[], help="a file, or a list as in a,b, (default: this machine)")
    add("-o", "--output-dir", type=Path, default=Path("results/fleet"), metavar="DIR", help="(default: %(default)s)")
    add("-j", "--jobs", type=positive, default=10, metavar="N", help="hosts that run at once (default: %(default)s)")
    add("-l", "--limit", default="all", metavar="PATTERN", help="only the hosts or groups that match")
    add("--timeout", type=positive, default=1800, metavar="SECONDS", help="for a host's run (default: %(default)s)")
    add("--retry", action="store_true", help="run only the hosts that have not yet succeeded in DIR")
    add("--require-gpu", action="store_true", help="count a software device as a failure")
    add("--binary", type=Path, metavar="FILE", help="the slotbench to send (default: build/slotbench)")
    end = words.index("--") if "--" in words else len(words)
    options = parser.parse_args(words[:end])
    options.run_arguments = words[end + 1:]
    return options


def command_and_arguments(words: list[str]) -> tuple[str, list[str]]:
    command, *arguments = words if words[:1] in (["run"], ["check"]) else ["run", *words]
    flags = [argument.split("=")[0] for argument in arguments]
    for flag in ("--output", "--output-dir", "--json", "--machine"):
        if flag in flags:
            raise BadInput(f"{flag} cannot be among the ARGS: results go to -o DIR, under each host's name.")
    return command, arguments if command == "check" or "--device" in flags else ["--device", "all", *arguments]


def find_binary(chosen: Optional[Path]) -> Path:
    binary = chosen or ROOT / "build/slotbench"
    if not chosen and not binary.exists():
        subprocess.run([ROOT / "scripts/run", "--version"], stdout=sys.stderr)
    if not binary.is_file() or not shutil.which(binary.absolute()):
        raise BadInput(f"{binary} is not a program. Build it with scripts/run, or name one with --binary.")
    return binary.absolute()


def try_arguments(binary: Path, command: str, arguments: list[str]) -> None:
    """slotbench reads its arguments before it makes its folder, and looks for a device only after that. So with a
    folder that cannot exist it measures nothing, and any other complaint holds for every host."""
    nowhere = "/dev/null/slotbench-fleet"
    try:
        trial = subprocess.run([binary, command, "--output-dir", nowhere, *arguments], stdin=subprocess.DEVNULL,
                               capture_output=True, encoding="utf-8", errors="replace", timeout=60)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise BadInput(f"{binary} must run on this machine too: {error}") from error
    if trial.returncode == BAD_INPUT and nowhere not in trial.stderr:
        raise BadInput(f"slotbench refuses the ARGS: {last_words(trial.stderr)}")


def show(host: str, outcome: Outcome, width: int) -> str:
    """One line that cannot steer a terminal, whatever a host has sent."""
    line = f"{host:<{width}}  {outcome.status:<12}  {outcome.detail}".rstrip()
    return "".join(character if character.isprintable() else "\ufffd" for character in line)


def measure(plan: Plan, folder: FleetFolder) -> None:
    folder.outcomes.update({host: Outcome(detail=f"see {LOG_FILE}") for host in plan.hosts})
    folder.save()
    print(f"Hosts to measure: {len(plan.hosts)}, at most {plan.jobs} at once", file=sys.stderr)
    numbers = itertools.count(1)
    with contextlib.closing(play(plan, folder.path / LOG_FILE)) as events:
        for event in events:
            if outcome := folder.take(event):
                line = show(event["host"], Outcome(outcome.status), 0)
                print(f"[{next(numbers)}/{len(plan.hosts)}] {line}", file=sys.stderr)


def show_outliers(binary: Path, files: list[Path]) -> bool:
    """Returns False if slotbench could not look for them."""
    survey = subprocess.run([binary, "compare", "--outliers", *files], capture_output=True, encoding="utf-8")
    if survey.returncode == BAD_INPUT and "--outliers needs" in survey.stderr:
        print("Outliers were not sought: that takes three like machines.", flush=True)
        return True
    print(survey.stdout, end="", flush=True)
    print(survey.stderr, end="", file=sys.stderr)
    if survey.returncode in (0, LIMIT_MISSED):
        return True
    print(f"fleet: the search for outliers failed with exit {survey.returncode}.", file=sys.stderr)
    return False


def write_report(binary: Path, folder: FleetFolder) -> bool:
    """Reports on each host's latest attempt. Returns False if slotbench could not."""
    folder.drop_lost_files()
    folder.save()
    files = [folder.path / file for outcome in folder.outcomes.values() for file in outcome.files]
    (folder.path / REPORT_FILE).unlink(missing_ok=True)  # an earlier run's must not pass for this one's
    if not files:
        return True
    surveyed = show_outliers(binary, files)
    report = subprocess.run([binary, "report", "--output", folder.path / REPORT_FILE, *files])
    return surveyed and report.returncode == 0


def summarise(folder: FleetFolder, require_gpu: bool) -> None:
    """Lists every host. Those that need attention come last, where they stay on the screen."""
    width = min(40, max(map(len, folder.outcomes)))
    hosts = sorted(folder.outcomes.items(),
                   key=lambda each: (not each[1].succeeded(require_gpu), each[1].status == "fault"))
    print("", *(show(host, outcome, width) for host, outcome in hosts), sep="\n")
    good = sum(outcome.succeeded(require_gpu) for _, outcome in hosts)
    faulty = sum(outcome.status == "fault" for _, outcome in hosts)
    faults = f", and {faulty} {'has' if faulty == 1 else 'have'} a fault" if faulty else ""
    advice = "" if good + faulty == len(hosts) else " Add --retry to run only the others again."
    print(f"{good} of {len(hosts)} hosts succeeded{faults}. Results are in {folder.path}.{advice}")


def exit_code(folder: FleetFolder, require_gpu: bool, reported: bool) -> int:
    """A fault comes first, since in a large fleet some host is always down."""
    troubles = {outcome.status for outcome in folder.outcomes.values() if not outcome.succeeded(require_gpu)}
    if "fault" in troubles:
        return VERDICT_EXIT_CODES["fault"]
    if troubles - {"inconclusive"} or not reported:
        return 1
    return VERDICT_EXIT_CODES["inconclusive"] if troubles else 0


def run_fleet(options: argparse.Namespace) -> int:
    folder = FleetFolder(options.output_dir.absolute())
    if options.retry:
        folder.load()
        folder.drop_lost_files()
    folder.run_arguments = options.run_arguments or folder.run_arguments
    command, arguments = command_and_arguments(folder.run_arguments)
    hosts = list_hosts(options.inventory, options.limit)
    if options.retry and not set(hosts) & set(folder.outcomes):
        raise BadInput(f"none of these hosts was in the run in {folder.path}. Give the same -i as then.")
    hosts = [host for host in hosts if not folder.outcomes.get(host, Outcome()).is_settled(options.require_gpu)]
    binary = find_binary(options.binary)
    try_arguments(binary, command, arguments)
    try:
        folder.path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot make the folder {folder.path}: {error.strerror}. Choose another with -o.") from error
    try:
        if hosts:
            measure(Plan(options.inventory, hosts, binary, command, arguments, options.jobs, options.timeout), folder)
    except (KeyboardInterrupt, SystemExit):
        summarise(folder, options.require_gpu)
        raise
    reported = write_report(binary, folder)
    summarise(folder, options.require_gpu)
    return exit_code(folder, options.require_gpu, reported)


def main() -> int:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # as slotbench does, also when started in the background
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # nohup keeps its meaning
            signal.signal(number, lambda *_: sys.exit(143))
    try:
        return run_fleet(parse_options(sys.argv[1:]))
    except (BadInput, OSError) as error:
        print(f"fleet: {error}", file=sys.stderr)
        return 2 if isinstance(error, BadInput) else 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
