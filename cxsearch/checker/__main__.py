"""The checker as a command."""

import json
import re
import sys
from pathlib import Path

from cxsearch.checker.findings import check
from cxsearch.checker.reading import Rejected

SHOWN = ("kind", "subject", "scope", "value", "shows", "proof", "instances", "certificate")


def main(paths: list[str]) -> int:
    if not paths:
        print("usage: python -I checker.py FINDING.json ...", file=sys.stderr)
        return 2
    status = 0
    for path in paths:
        try:
            finding = json.loads(Path(path).read_bytes())
            unchecked = check(finding)
            lines = [f"{path}: accepted" + (", in part" if unchecked else "")]
            lines += [f"  {key}: {json.dumps(finding[key])}" for key in SHOWN if key in finding]
            lines += [f"  not checked: {note}" for note in unchecked]
        except (Rejected, OSError, ValueError, RecursionError) as error:
            lines, status = [f"{path}: REJECTED: {error}"], 1
        # Text from a file must not steer the terminal.
        print(*(re.sub(r"[^ -~]", lambda m: ascii(m[0])[1:-1], line) for line in lines), sep="\n")
    return status


if __name__ == "__main__":
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    sys.exit(main(sys.argv[1:]))
