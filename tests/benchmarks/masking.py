"""How many secrets are masked and how many operands hidden: `python -m tests.benchmarks.masking FILE.jsonl`.

A `leaks` row has `{SECRET}` in its text, to be filled from the alphabet that it names. An `over_masked` row holds no
secret. `where` says whether the text is ordinary `text` (the default) or a `command` shown for approval.
"""

import argparse
import json
import string
from pathlib import Path
from random import Random

from sanitize import MASK, literal, plain, redact

ALPHABETS = {
    "mixed": string.ascii_letters + string.digits,
    "hex": "0123456789abcdef",
    "lowercase": string.ascii_lowercase,
}
# Any run this long of a secret that can still be read is a leak.
LEAK_CHARS = 6


def read_rows(path, fault):
    rows = map(json.loads, filter(str.strip, Path(path).read_text().split("\n")))
    return [row for row in rows if row["fault"] == fault]


def leaks(row, show, draw=0):
    secret = "".join(Random(f"{draw}{row['text']}").choices(ALPHABETS[row["secret"]], k=row["length"]))
    shown, size = show(row["text"].replace("{SECRET}", secret)), min(LEAK_CHARS, len(secret))
    return any(secret[at : at + size] in shown for at in range(len(secret) - size + 1))


def hides(row, show):
    return show(row["text"]).count(MASK) > row["text"].count(MASK)


def shown_by(row):
    """A command is shown for approval, and also reaches cards and the journal."""
    return (redact, plain, literal) if row.get("where") == "command" else (redact, plain)


def report(title, rows, failed, verbose):
    print(f"{title:<52}{len(failed):>5} of {len(rows)}")
    for row in failed if verbose else ():
        print("   ", row.get("where", ""), row.get("secret", ""), row.get("length", ""), repr(row["text"]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--verbose", action="store_true", help="list the rows that fail")
    options = parser.parse_args()
    secrets, harmless = read_rows(options.path, "leaks"), read_rows(options.path, "over_masked")
    missed = [row for row in secrets if any(leaks(row, show) for show in shown_by(row))]
    print(f"Secrets caught wherever they are shown: {len(secrets) - len(missed)} of {len(secrets)}")
    for show in (redact, plain, literal):
        for where in ("text", "command"):
            rows = [row for row in secrets if row.get("where", "text") == where]
            failed = [row for row in rows if leaks(row, show)]
            report(f"Leaks from a {where} through {show.__name__}", rows, failed, options.verbose)
    for show in (literal, redact):
        for where in ("text", "command"):
            rows = [row for row in harmless if row.get("where", "text") == where]
            failed = [row for row in rows if hides(row, show)]
            report(f"Wrong masks in a {where} through {show.__name__}", rows, failed, options.verbose)


if __name__ == "__main__":
    main()
