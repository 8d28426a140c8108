"""The data pipeline's speed on a catalogue: `python benchmarks/data.py DATASET`."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from sartor.dataset.masks import dynamic_mask, random_flags
from sartor.dataset.prepare import prepare
from sartor.dataset.store import PreparedSet
from sartor.images import read_photo

MASKS = 10  # for each pair
MOST_PAIRS = 20  # that are masked


def main(dataset: Path) -> None:
    with TemporaryDirectory() as name:
        folder, start = Path(name), time.perf_counter()
        pairs = prepare(dataset, folder).pairs
        first = time.perf_counter() - start
        prepare(dataset, folder)
        again = time.perf_counter() - start - first
        print(f"prepare: {first / pairs:.2f} s a pair, with loading; run again, {again / first:.0%} of that")
        prepared, rng, masking, reading = PreparedSet(folder), np.random.default_rng(0), [], []
        for key in list(prepared.manifest)[:MOST_PAIRS]:
            worn, start = prepared.worn(key), time.process_time()
            for _ in range(MASKS):
                dynamic_mask(worn.regions, worn.pose.skeleton, random_flags(rng), rng)
            masking.append((time.process_time() - start) / MASKS)
            start = time.process_time()
            read_photo(prepared.path(key, "person"), "person")
            reading.append(time.process_time() - start)
        print(f"masks: {1 / np.mean(masking):.0f} a second of one core at {worn.regions.shape[::-1]}")
        print(f"a mask takes {np.mean(masking) / np.mean(reading):.1f} times as long as reading its photo")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
