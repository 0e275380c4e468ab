"""Runs the long survival scripts: `python -m tests.survival [NAME ...]`. Exits 1 if any finds a fault."""

import argparse
import time
import traceback
from importlib import import_module

from tests.survival.trial import Trial

SCRIPTS = (
    "crashes",
    "hung_tmux",
    "full_disk",
    "clock",
    "crowd",
    "many_turns",
    "long_meeting",
    "limits",
    "fuzz",
    "api_document",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(SCRIPTS)}; default: all")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1.0, help="0.1 does a tenth of the rounds")
    options = parser.parse_args()
    if unknown := set(options.names) - set(SCRIPTS):
        parser.error(f"there is no script named {unknown.pop()}")
    failed = [name for name in options.names or SCRIPTS if not survives(name, Trial(options.seed, options.scale))]
    raise SystemExit(f"faults in: {', '.join(failed)}" if failed else 0)


def survives(name, trial):
    try:
        script, started = import_module(f"tests.survival.{name}"), time.monotonic()
    except ModuleNotFoundError as error:
        print(f"{name}: needs {error.name}: pip install -e '.[dev,survival]'")
        return False
    print(f"{name}: {script.__doc__.splitlines()[0]}", flush=True)
    try:
        script.run(trial)
    except Exception:
        trial.fault(traceback.format_exc())
    trial.note(f"{len(trial.faults)} faults, {time.monotonic() - started:.0f} s")
    return not trial.faults


main()
