"""Print the weights that join the two voice detectors in `speech`: python -m scripts.fit_speech FOLDER

FOLDER holds the TEN VAD test set, as <id>.flac and <id>.vad.csv.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

import cuefuse
from benchmarks.sound import labelled, spoken_at
from cuefuse_plugins.audio.speech import STEP, shifted_log_odds


def main(folder: Path) -> None:
    tables = []
    for number, (path, truth) in enumerate(labelled(folder, "vad")):
        times = np.arange(STEP / 2, truth[-1][1], STEP)
        tracks = (cuefuse.extract(path, name) for name in ("voice", "anyone_speaking"))
        heard = shifted_log_odds([track for track in tracks if isinstance(track, cuefuse.Series)], times)
        tables.append(np.column_stack([np.full(len(times), number), spoken_at(truth, times), *heard]))
    table = np.concatenate(tables)
    files, spoken, heard_all = table[:, 0], table[:, 1], table[:, 2:]
    model = LogisticRegression(max_iter=500).fit(heard_all, spoken)
    print(f"WEIGHTS, BIAS = {tuple(model.coef_[0].round(2).tolist())}, {model.intercept_[0]:.2f}")
    held_out = cross_val_predict(model, heard_all, spoken, groups=files, cv=GroupKFold(5))
    print(f"Frame accuracy on held-out files: {np.mean(held_out == spoken):.3f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
