"""Random inputs for each of our own parsers, then repetitive ones up to the largest size that can reach it."""

import signal
import time
import traceback

import sanitize
from tests.survival.parsers import CASES, PIECES, TEXT_PARSERS

RANDOM_INPUTS = 1500
FIRST_CHARS = 4000
SLOWEST_FOLLOWED = 2
# Four times the input takes 4 times as long if the work is linear, and 16 times if it is quadratic.
SUPERLINEAR = 9
NOISE_S = 0.25
# By this cost the trend is plain, and a larger input would only make the run long.
ENOUGH_S = 8
GIVE_UP_S = 45


class Runaway(BaseException):
    pass


def run(trial):
    sanitize.warm_up()
    signal.signal(signal.SIGVTALRM, _give_up)
    for name, (parse, make) in CASES.items():
        crashes = {}
        for _ in range(trial.scaled(RANDOM_INPUTS)):
            cost_s(parse, make(trial.random), crashes)
        growth = f"; {worst_growth(trial, name, crashes)}" if name in TEXT_PARSERS else ""
        trial.note(f"{name}: {trial.scaled(RANDOM_INPUTS)} random inputs{growth}")
        for place, (error, given) in crashes.items():
            trial.fault(f"{name}: {error!r:.200} at {place} on {given!r:.300}")


def worst_growth(trial, name, crashes):
    """Repeat each piece, and follow the costliest up to the largest size."""
    parse, largest = TEXT_PARSERS[name]

    def cost_of(piece, chars):
        # The odd ending makes a pattern that has matched all the way fail at last, and backtrack.
        return cost_s(parse, f"x{piece * ((chars - 3) // len(piece))}\x01x", crashes)

    pieces = [*PIECES, *("".join(trial.random.sample(PIECES, 2)) for _ in range(trial.scaled(40)))]
    pieces.sort(key=lambda piece: -cost_of(piece, FIRST_CHARS))
    reached = []
    for piece in pieces[:SLOWEST_FOLLOWED]:
        took_s = 0.0
        for chars in (largest // 4**steps for steps in range(6, -1, -1)):
            quarter_s, took_s = took_s, cost_of(piece, chars)
            if took_s > ENOUGH_S:
                break
        reached.append((took_s / chars, f"{piece!r} to {chars:,} characters takes {took_s:.2f} s"))
        linear = took_s < min(GIVE_UP_S, max(NOISE_S, SUPERLINEAR * quarter_s))
        trial.expect(linear, f"{name}: {reached[-1][1]}, and a quarter of that {quarter_s:.3f} s")
    return f"costliest of {len(pieces)} repeated pieces: {max(reached)[1]} (limit {largest:,})"


def cost_s(parse, given, crashes):
    """CPU time. Of the inputs that crash at one place, the shortest is kept."""
    started = time.process_time()
    signal.setitimer(signal.ITIMER_VIRTUAL, GIVE_UP_S)
    try:
        parse(given)
    except (Exception, Runaway) as error:
        frame = [each for each in traceback.extract_tb(error.__traceback__) if "site-packages" not in each.filename][-1]
        place = f"{frame.filename}:{frame.lineno}"
        crashes[place] = min(crashes.get(place, (error, given)), (error, given), key=lambda each: len(repr(each[1])))
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return time.process_time() - started


def _give_up(*_):
    raise Runaway
