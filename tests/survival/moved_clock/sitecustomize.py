"""On PYTHONPATH, this keeps a process's wall clock off by the seconds in a file. Its monotonic clock stays true."""

import os
import threading
import time
from pathlib import Path

import time_machine

FILE = Path(os.environ["CLOCK_OFFSET_FILE"])


def follow(traveller, offset_s):
    while True:
        wanted_s = int(FILE.read_text())
        if wanted_s != offset_s:
            traveller.shift(wanted_s - offset_s)
            offset_s = wanted_s
        time.sleep(0.02)


first_s = int(FILE.read_text())
threading.Thread(target=follow, args=(time_machine.travel(time.time() + first_s).start(), first_s), daemon=True).start()
