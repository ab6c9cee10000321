"""cuefuse schema"""

import json

from cuefuse.authoring.schemas import pipeline_schema
from cuefuse.cli import options


def schema(plugin: options.PluginFiles = None, registry: options.Catalogues = None) -> None:
    """Print the JSON Schema of pipeline files, with every plugin's settings, for an editor to complete and check."""
    print(json.dumps(pipeline_schema(options.registry_of(plugin, registry)), indent=1))
