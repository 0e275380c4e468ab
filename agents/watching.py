"""Keeps a host's pane readings up to date, with three loops.

The scan lists every pane and reads those with new output. A glance reads one changing pane between scans.
A glimpse is a cheap plain-text capture of a working agent, which only shows when a glance is due.

tmux's control mode could push output instead, but its client has to attach. That marks the session as attached,
fires the user's hooks, and changes which session a plain `tmux attach` picks.
"""

import logging
import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from agents.events import FleetError
from agents.host import Host
from agents.pane import WORKING_GLANCE_S
from agents.runner import UnreachableError

# With a scan this often, a dialog in a quiet pane is seen well within a second.
SCAN_S = 0.45
LONGEST_SCAN_S = 5
# How long a silent change of a pane's command or folder can go unseen.
THOROUGH_SCAN_S = 5
# However many panes spew output, each loop rests this many times as long as it worked.
SCAN_REST = 4
GLANCE_REST = 1.5
# Panes that are due this soon after one another share a call.
GLANCE_SLACK_S = 0.025
# How long one run of glimpses lasts. An agent that starts work during it is glanced at until the next.
GLIMPSES_S = 1.0
# Beyond ten working agents, glimpses come less often instead of costing more.
GLIMPSE_S_PER_PANE = 0.004
# Nothing notifies the waiting loops when a host comes back, so they wake by themselves this often.
IDLE_WAKE_S = 2
# Slow enough that a host which rejects our key does not ban us.
LONGEST_RETRY_S = 30

log = logging.getLogger(__name__)


class Watcher:
    """Runs the scan, glance and glimpse threads of one host."""

    def __init__(self, host: Host, closed: threading.Event) -> None:
        self._host, self._closed = host, closed
        self.scanned = threading.Event()
        self._threads = [
            threading.Thread(target=loop, name=f"fleet-{host.spec.name or 'local'}", daemon=True)
            for loop in (self._scan_forever, self._glance_forever, self._glimpse_forever)
        ]

    def start(self) -> None:
        for thread in self._threads:
            thread.start()

    def join(self, timeout_s: float) -> None:
        for thread in self._threads:
            if thread.is_alive():
                thread.join(timeout_s)

    def _scan_forever(self) -> None:
        rest_s = last_cost_s = 0.0
        thorough_at = -math.inf
        while not self._closed.wait(rest_s):
            started = time.monotonic()
            try:
                self._host.scan(thorough=started >= thorough_at)
                if started >= thorough_at:
                    thorough_at = started + THOROUGH_SCAN_S
                # Use the faster of the last two scans: a single slow one means a busy machine, not a large fleet.
                cost_s = time.monotonic() - started
                rest_s = min(max(SCAN_S, SCAN_REST * min(cost_s, last_cost_s)), LONGEST_SCAN_S)
                last_cost_s = cost_s
            except UnreachableError:
                rest_s = min(max(2 * rest_s, SCAN_S), LONGEST_RETRY_S) if self._host.spec.ssh else SCAN_S
            except FleetError:
                rest_s = SCAN_S
            except Exception:
                log.exception("Scanning tmux failed")
                rest_s = LONGEST_RETRY_S
            self.scanned.set()

    def _glance_forever(self) -> None:
        host, hurried = self._host, False
        while not self._closed.is_set():
            with host.changed:
                times = {} if host.problem else host.glance_times()
                started = time.monotonic()
                if (first := min(times.values(), default=math.inf)) > started:
                    host.changed.wait(min(first - started, IDLE_WAKE_S))
                    continue
            with self._carrying_on():
                host.glance([target for target, at in times.items() if at <= started + GLANCE_SLACK_S])
            # Skip the rest to confirm a new dialog quickly, but never twice in a row.
            hurried = not hurried and host.is_settling()
            if not hurried:
                self._closed.wait(GLANCE_REST * (time.monotonic() - started))

    def _glimpse_forever(self) -> None:
        host = self._host
        while not self._closed.is_set():
            with host.changed:
                if not (targets := host.working()):
                    host.changed.wait(IDLE_WAKE_S)
                    continue
            started, every_s = time.monotonic(), max(WORKING_GLANCE_S, GLIMPSE_S_PER_PANE * len(targets))
            with self._carrying_on():
                for target, text in host.tmux.glimpses(targets, every_s, GLIMPSES_S):
                    if self._closed.is_set():
                        return
                    host.glimpse(target, text)
            # If the run failed immediately, wait before starting the next.
            self._closed.wait(started + SCAN_S - time.monotonic())

    @contextmanager
    def _carrying_on(self) -> Iterator[None]:
        try:
            yield
        except FleetError:
            pass  # The scan reports what is wrong with the host.
        except Exception:
            log.exception("Reading a pane failed")
            self._closed.wait(LONGEST_SCAN_S)
