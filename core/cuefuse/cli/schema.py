"""cuefuse schema"""

import json

from cuefuse.authoring.schemas import pipeline_schema
from cuefuse.cli import options


@options.taking()
def schema(shared: options.Shared) -> None:
    """Print the JSON Schema of pipeline files, with every plugin's settings, for an editor to complete and check."""
    print(json.dumps(pipeline_schema(shared.registry), indent=1))
