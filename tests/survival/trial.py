"""One run of a script: its seed, its size and the faults that it finds."""

import random


class Trial:
    def __init__(self, seed, scale):
        self.seed, self.scale = seed, scale
        self.random = random.Random(seed)
        self.faults = []

    def scaled(self, count):
        return max(1, round(count * self.scale))

    def note(self, text):
        print(f"  {text}", flush=True)

    def fault(self, text):
        self.faults.append(text)
        self.note(f"FAULT: {text}")

    def expect(self, holds, otherwise):
        if not holds:
            self.fault(otherwise)
        return bool(holds)

    def expect_no_crash(self, bridge):
        log = bridge.log.read_text()
        self.expect("Traceback" not in log, f"the bridge logged a crash:\n{log[log.find('Traceback') :][:2500]}")
