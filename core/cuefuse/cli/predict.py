"""cuefuse predict"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cuefuse.cli import options
from cuefuse.cli.protecting import learning_outputs
from cuefuse.model import predicting


@options.taking("encoding", "overwrite")
def predict(
    shared: options.Shared,
    tables: Annotated[list[Path], Argument(metavar="TABLE...", help="One CSV file, one a modality, or their folder.")],
    model: Annotated[str, Option("--model", "-m", help="A model that was trained on a table.")],
    output: options.Output = None,
) -> None:
    """Classify the rows of a table. Writes CSV: each row's id, its label, and each class's probability."""
    outputs = learning_outputs(shared, "predict", tables, [model], output)
    predictions = predicting.predict(tables, model=model, encoding=shared.encoding, registry=shared.registry)
    outputs.write(output, predictions.to_csv())
