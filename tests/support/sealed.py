"""Runs a scenario with a fresh HOME behind a proxy that records and refuses, and says what it tried and left behind.

A program may ignore the proxy. So where Linux allows it, the scenario gets a network of its own with only loopback in
it, and the kernel counts what had nowhere to go, whichever language or process sent it.
"""

import fcntl
import json
import pkgutil
import shutil
import socket
import socketserver
import struct
import subprocess
import sys
import threading
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from tests.support.bridge import ROOT
from tests.support.tmux import PrivateTmux

UNSHARE = ["unshare", "--map-root-user", "--net"]
SIOCSIFFLAGS, SIOCSIFADDR = 0x8914, 0x8916
IFF_UP = 1
# An address beyond loopback has no route, and a name lookup finds no resolver listening on loopback.
COUNTERS = ("Ip.OutNoRoutes", "Ip6OutNoRoutes", "Udp.NoPorts", "Udp6NoPorts")


@dataclass
class Seen:
    proxied: list[str]
    direct: dict[str, int]
    files: list[str]


@cache
def can_seal():
    return bool(shutil.which("unshare")) and subprocess.run([*UNSHARE, "true"], capture_output=True).returncode == 0


def run_sealed(scenario):
    """`scenario(tmux, env, sealed)` is a module's function. It gives `env` to whatever it starts."""
    command = [sys.executable, "-m", __name__, f"{scenario.__module__}:{scenario.__name__}"]
    if can_seal():
        command = [*UNSHARE, *command, "sealed"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Seen(**json.loads(done.stdout))


def remove_loopback_address():
    """Only for a sealed scenario."""
    _set_loopback(SIOCSIFADDR, socket.AF_INET)


def _set_loopback(request, value):
    with socket.socket() as control:
        fcntl.ioctl(control, request, struct.pack("16sH22x", b"lo", value))


def _counted():
    rows = [line.split() for line in Path("/proc/net/snmp").read_text().splitlines()]
    counts = {
        f"{names[0][:-1]}.{name}": value
        for names, values in zip(rows[::2], rows[1::2], strict=True)
        for name, value in zip(names, values, strict=True)
    }
    if (six := Path("/proc/net/snmp6")).exists():
        counts |= dict(line.split() for line in six.read_text().splitlines())
    return {name: count for name in COUNTERS if (count := int(counts.get(name, 0)))}


def _watch(scenario, sealed):
    proxied = []

    class Refusal(socketserver.StreamRequestHandler):
        def handle(self):
            proxied.append(" ".join(self.rfile.readline().decode(errors="replace").split()[:2]))
            self.wfile.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")

    if sealed:
        _set_loopback(SIOCSIFFLAGS, IFF_UP)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Refusal) as proxy, PrivateTmux() as tmux:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        (scratch := tmux.root / "tmp").mkdir()
        url = f"http://127.0.0.1:{proxy.server_address[1]}"
        proxies = {case(f"{scheme}_proxy"): url for scheme in ("http", "https", "all") for case in (str, str.upper)}
        scenario(tmux, tmux.env | proxies | {"TMPDIR": str(scratch)}, sealed)
        proxy.shutdown()
        files = [path for folder in (tmux.home, scratch) for path in sorted(folder.rglob("*")) if not path.is_dir()]
        return Seen(proxied, _counted() if sealed else {}, [str(path.relative_to(tmux.root)) for path in files])


if __name__ == "__main__":
    print(json.dumps(asdict(_watch(pkgutil.resolve_name(sys.argv[1]), "sealed" in sys.argv[2:]))))
