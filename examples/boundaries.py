"""A boundary task: learn where a show's stories begin from a few labelled transcripts, and split a new one.

The transcripts are made up, so that this runs anywhere. Yours go in a folder as talk.vtt and talk.chapters.csv.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import cuefuse
from cuefuse.testing import write_show, write_shows

pipeline = cuefuse.Pipeline(
    learners=["cue_terms"],
    candidates={"starts": ["sentences"]},
    tolerance=2,
    fusion={"early": {"tracks": ["cue_terms", "caption_gaps"], "classifier": "logistic"}},
)

with TemporaryDirectory() as scratch:
    labelled = write_shows(Path(scratch, "labelled"), 6)
    report = cuefuse.evaluate(labelled, pipeline=pipeline, folds=2)
    print(report)

    model = pipeline.fit(labelled)
    tonight = write_show(scratch, "tonight", seed=99)
    segments = model.segment(tonight)
    print(segments.to_frame())
    print(cuefuse.explain(tonight, model=model, at=segments[1].start))
