"""Time and memory of a batch as it goes: `python benchmarks/catalogue.py FEED --person PHOTO -o NEW_FOLDER`."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

from sartor.catalogue.store import JOURNAL

PARTS = 10


def main(arguments: list[str]) -> None:
    journal, start = Path(arguments[arguments.index("-o") + 1], JOURNAL), time.perf_counter()
    batch, samples = psutil.Popen([sys.executable, "-m", "sartor", "batch", *arguments]), []
    while batch.poll() is None:
        with suppress(FileNotFoundError, psutil.NoSuchProcess):
            samples.append((journal.read_bytes().count(b"\n"), batch.memory_info().rss / 2**20))
        time.sleep(0.2)
    pictures, used = samples[-1][0], os.times()
    wall, cpu = time.perf_counter() - start, used.children_user + used.children_system
    print(f"{pictures} pictures: {wall:.0f} s, {cpu:.0f} s of CPU, which is {cpu / pictures:.2f} s a picture")
    parts = [[size for done, size in samples if (done - 1) * PARTS // pictures == part] for part in range(PARTS)]
    for title, summary in (("median", median), ("peak", max)):
        sizes = [summary(part) for part in parts if part]
        print(
            f"{title} MB in each tenth:", *map(round, sizes), f"(the last over the first: {sizes[-1] / sizes[0]:.2f})"
        )


if __name__ == "__main__":
    main(sys.argv[1:])
