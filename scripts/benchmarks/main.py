"""Runs the benchmarks of this folder: each bench_NAME.py has a function figures(bench) that yields Figures."""
import importlib
import os
import sys
import tempfile
from pathlib import Path

from harness import Bench, Figure

HERE = Path(__file__).resolve().parent


def describe(figure: Figure) -> str:
    bounds = [f"{words} {bound:g}" for words, bound in (("at least", figure.at_least), ("at most", figure.at_most))
              if bound is not None]
    verdict = f" ({', '.join(bounds)}: {'holds' if figure.holds() else 'MISSED'})" if bounds else ""
    value = f"{figure.value:.4g} {figure.unit}".rstrip()
    return f"  {figure.name}: {value}{verdict}" + (f"; {figure.detail}" if figure.detail else "")


def main(program: str, *names: str) -> int:
    known = sorted(path.stem.removeprefix("bench_") for path in HERE.glob("bench_*.py"))
    if not set(names) <= set(known):
        print(f"the benchmarks are {', '.join(known)}", file=sys.stderr)
        return 2
    missed = 0
    for name in names or known:
        print(name, flush=True)
        # On the build's disk, since /tmp may be in memory.
        with tempfile.TemporaryDirectory(dir=Path(program).parent) as folder:
            os.environ["BUILDGAUGE_RESULTS"] = f"{folder}/results.jsonl"
            bench = Bench(program=Path(program), source=HERE.parent.parent, folder=Path(folder))
            for figure in importlib.import_module(f"bench_{name}").figures(bench):
                print(describe(figure), flush=True)
                missed += not figure.holds()
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
