"""The one benchmark command. It prints Markdown tables; docs/performance.md sums up the current ones."""

import argparse
import multiprocessing
from importlib import import_module
from pathlib import Path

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


def section(name, *arguments):
    import_module(name).run(*arguments)


# Each new process imports this file again.
if __name__ == "__main__":
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()}")
    for name in options.sections or USUAL:
        # A child's peak memory starts at its parent's, so no section may inherit what another has used.
        arguments = [options.findings, not options.no_plain] if name == "search" else []
        process = multiprocessing.get_context("spawn").Process(target=section, args=(name, *arguments))
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(process.exitcode)
