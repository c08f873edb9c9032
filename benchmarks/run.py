"""The one benchmark command. It prints Markdown tables; docs/performance.md sums up the current ones."""

import argparse
from importlib import import_module
from pathlib import Path

# The features come first: a child's peak memory starts at this process's, which later sections raise.
SECTIONS = [
    "features",
    "scaling",
    "concepts",
    "archive",
    "proofs",
    "reach",
    "theorems",
    "language",
    "anarchy",
    "dynamics",
    "search",
    "engines",
]
# The last one is for deciding whether an engine earns its place.
USUAL = SECTIONS[:-1]

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sections", nargs="*", help=f"{', '.join(SECTIONS)} [default: all but the last]")
parser.add_argument(
    "--findings", type=lambda path: Path(path).resolve(), help="keep the searches' games here"
)
parser.add_argument("--no-plain", action="store_true", help="skip the plain searches, which take 5 minutes")

# Dask's workers import this file again.
if __name__ == "__main__":
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()}")
    for name in options.sections or USUAL:
        import_module(name).run(*([options.findings, not options.no_plain] if name == "search" else []))
