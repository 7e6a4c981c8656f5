"""Print one Markdown table. Arguments choose the benchmarks whose names contain them."""

import sys
import tempfile
from dataclasses import astuple
from pathlib import Path

from benchmarks import districts, events, load, networks, page, reading, streets, transit
from benchmarks.harness import Skipped

print("| Measurement | Ours | Baseline | Ratio | Target |\n|---|---|---|--:|---|")
MODULES = reading, streets, events, transit, districts, networks, page, load
for benchmark in (each for module in MODULES for each in module.BENCHMARKS):
    name = f"{benchmark.__module__}.{benchmark.__name__}"
    if any(word in name for word in sys.argv[1:] or [""]):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                for row in benchmark(Path(scratch)):
                    print("|", " | ".join(astuple(row)), "|", flush=True)
            except Skipped as reason:
                print(f"| {name} | skipped: {reason} | | | |")
