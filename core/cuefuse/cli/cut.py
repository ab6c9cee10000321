"""cuefuse cut"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from cuefuse.apps.cutting import cut as cutting
from cuefuse.base.errors import CuefuseError
from cuefuse.cli import options
from cuefuse.cli.protecting import files_read


@options.taking("pipeline", "model", "vocabulary", *options.READING, *options.LLM, "overwrite")
def cut(
    shared: options.Shared,
    path: Annotated[Path, Argument(metavar="INPUT", help="A sound or video file. It is never changed.")],
    output: Annotated[Path, Option("--output", "-o", help="The copy to write, or with --stories a folder.")],
    stories: Annotated[bool, Option("--stories", help="Write a file for each story.")] = False,
    no_commercials: Annotated[bool, Option("--no-commercials", help="Leave the commercials out.")] = False,
    exact: Annotated[bool, Option("--exact", help="Encode again, to cut on the frame and the sample.")] = False,
    pictures: Annotated[bool, Option("--pictures", help="Put a JPEG of each story or chapter beside it.")] = False,
    labels: Annotated[Path | None, Option(help="The segments, if not in the label file beside INPUT.")] = None,
) -> None:
    """Write a copy with chapters inside, a file for each story, or a copy without commercials.

    The segments come from --labels, from -p or -m, from the labels of INPUT, or else from a preset.
    """
    if stories and no_commercials:
        raise CuefuseError("choose --stories or --no-commercials. The stories never include the commercials.")
    recording = shared.recording(path)
    mode: cutting.Mode = "stories" if stories else "no-commercials" if no_commercials else "chapters"
    for written in cutting.cut(
        recording,
        output,
        mode=mode,
        segments=labels,
        pipeline=shared.pipeline,
        model=shared.model,
        exact=exact,
        pictures=pictures,
        vocabulary=shared.names,
        overwrite=shared.overwrite,
        also_read=files_read(shared, [recording]),
        registry=shared.registry,
    ):
        print(written)
