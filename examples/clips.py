"""Sound alone, picture alone, early and late fusion, on a folder of real clips: python examples/clips.py FOLDER

The folder's index.csv has the columns id,label,group. benchmarks/README.md says where to get two public sets.
"""

import sys
from pathlib import Path

import cuefuse

if __name__ == "__main__":
    with cuefuse.progress_bars():
        comparison = cuefuse.compare(
            sys.argv[1],
            pipelines=[Path(__file__).with_suffix(".yaml")],
            learning_curves=False,
            workers=cuefuse.Workers(jobs=1),
        )
    print(comparison)
    print(comparison.reports["clips.yaml"].confusion)
