"""Keeps a host's memory fresh: a slow scan of every pane, and quick glances at those that are about to change.

tmux's control mode could push output instead, but its client has to attach. That marks the session as attached,
fires the user's hooks, and changes which session a plain `tmux attach` picks.
"""

import logging
import math
import threading
import time
from contextlib import suppress

from agents.events import FleetError
from agents.host import Host
from agents.runner import UnreachableError

# A quiet pane's dialog is then seen well within a second.
SCAN_S = 0.45
LONGEST_SCAN_S = 5
# However many panes spew output, each loop rests this many times as long as it worked.
SCAN_REST = 4
GLANCE_REST = 1.5
# Panes that are due this soon after one another share a call.
GLANCE_SLACK_S = 0.025
# Slow enough that a host which rejects our key does not ban us.
LONGEST_RETRY_S = 30

log = logging.getLogger(__name__)


class Watcher:
    def __init__(self, host: Host, closed: threading.Event) -> None:
        self._host, self._closed = host, closed
        self.scanned = threading.Event()
        self._threads = [
            threading.Thread(target=loop, name=f"fleet-{host.spec.name or 'local'}", daemon=True)
            for loop in (self._scan_forever, self._glance_forever)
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
        while not self._closed.wait(rest_s):
            started = time.monotonic()
            try:
                self._host.scan()
                # One slow scan is a busy machine, not a large fleet.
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
                    # Wakes now and then, since a host that comes back changes nothing in memory.
                    host.changed.wait(min(first - started, 2))
                    continue
            with suppress(FleetError):
                host.glance([target for target, at in times.items() if at <= started + GLANCE_SLACK_S])
            # A new dialog's second look may skip one rest, but not two in a row.
            hurried = not hurried and host.is_settling()
            if not hurried:
                self._closed.wait(GLANCE_REST * (time.monotonic() - started))
