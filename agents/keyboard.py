"""Whether any program is waiting for a terminal's keys. Standard library only: other hosts run this very file."""

import os
import sys
import termios


def awaits_keys(terminal: str) -> "bool | None":
    """None where the system does not tell. No key is taken and no setting changes."""
    try:
        descriptor = os.open(terminal, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    except OSError:
        return None
    try:
        if not termios.tcgetattr(descriptor)[3] & termios.ICANON:
            return True  # A program has asked for each key as it comes.
        if sys.platform != "linux":
            return None
        # Linux lets one reader wait at a time, and turns a second away even if it asks for nothing.
        os.read(descriptor, 0)
    except BlockingIOError:
        return True
    except (OSError, termios.error):
        return None
    finally:
        os.close(descriptor)
    return False


if __name__ == "__main__":
    sys.stdout.write(str(awaits_keys(sys.argv[1])))
