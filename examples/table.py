"""A table task: compare early and late fusion on one CSV file a modality, then predict with a modality missing.

The features are made up, so that this runs anywhere.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas

import cuefuse

random = np.random.default_rng(0)
dancing = random.random(600) < 0.4
clips = {"id": [f"clip{number}" for number in range(600)]}
labels = {"label": np.where(dancing, "dancing", "talking"), "group": np.arange(600) // 30}
sound = {"tempo": random.normal(100 + 25 * dancing, 15), "loudness": random.normal(-25 + 4 * dancing, 5)}
picture = {"motion": random.normal(2 + 1.5 * dancing, 1), "faces": random.poisson(2, 600)}

pipeline = cuefuse.Pipeline(table={"positive": "dancing"}, fusion={"early": {"classifier": "logistic"}})

with TemporaryDirectory() as scratch:
    pandas.DataFrame(clips | labels | sound).to_csv(Path(scratch, "sound.csv"), index=False)
    pandas.DataFrame(clips | picture).to_csv(Path(scratch, "picture.csv"), index=False)

    comparison = cuefuse.compare(scratch, pipelines={"early": pipeline}, learning_curves=False)
    print(comparison)

    model = pipeline.fit(scratch)
    print(cuefuse.explain(model=model))
    print(cuefuse.predict(Path(scratch, "picture.csv"), model=model).to_frame().head())
