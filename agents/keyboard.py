"""Whether any program is waiting for a terminal's keys. Standard library only: other hosts run this very file."""

import fcntl
import os
import sys
import termios


def listener(descriptor: int) -> str:
    """The value of the terminal's `Listener`, found without consuming a key or changing a setting."""
    if not termios.tcgetattr(descriptor)[3] & termios.ICANON:
        return "keys"
    if _holds_unread_keys(descriptor):
        return "nobody"
    if sys.platform != "linux":
        return "perhaps"
    try:
        # Linux lets one reader wait at a time: a second non-blocking read fails, even one of zero bytes.
        os.read(descriptor, 0)
    except BlockingIOError:
        return "line"
    return "nobody"


def discard(descriptor: int) -> str:
    """Throw away what no program has read, which the next prompt or the shell would otherwise get."""
    if not _holds_unread_keys(descriptor):
        return ""
    termios.tcflush(descriptor, termios.TCIFLUSH)
    return "discarded"


def _holds_unread_keys(descriptor: int) -> bool:
    return any(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)))


def run(action: str, terminal: str) -> str:
    """What `listener` or `discard` returns; empty if the terminal cannot be reached."""
    try:
        with os.fdopen(os.open(terminal, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY), "rb", buffering=0) as file:
            return {"listener": listener, "discard": discard}[action](file.fileno())
    except (OSError, termios.error):
        return ""


if __name__ == "__main__":
    sys.stdout.write(run(*sys.argv[1:]))
