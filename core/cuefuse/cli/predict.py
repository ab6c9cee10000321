"""cuefuse predict"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cuefuse.base.files import write_text
from cuefuse.cli import options
from cuefuse.io.exchange.writing import check_destination
from cuefuse.model.tables import predicting
from cuefuse.model.tables.sheets import table_paths


def predict(
    tables: Annotated[list[Path], Argument(metavar="TABLE...", help="One CSV file, one a modality, or their folder.")],
    model: Annotated[Path, Option("--model", "-m", help="A model that was trained on a table.")],
    output: Annotated[Path | None, Option("--output", "-o", help="The CSV file to write.")] = None,
    plugin: options.PluginFiles = None,
    registry: options.Catalogues = None,
    encoding: options.Encoding = None,
) -> None:
    """Classify the rows of a table. Writes CSV: each row's id, its label, and each class's probability."""
    if output:
        check_destination(output, inputs=[*table_paths(tables), model])
    plugins = options.registry_of(plugin, registry)
    text = predicting.predict(tables, model=model, encoding=encoding, registry=plugins).to_csv()
    if output:
        write_text(output, text)
    else:
        print(text, end="")
