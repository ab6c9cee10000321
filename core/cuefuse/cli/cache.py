"""cuefuse cache"""

from typing import Annotated, Literal

from typer import Argument, Option

from cuefuse.apps.retrieval.index import Index, IndexFile
from cuefuse.cli.printing import print_table
from cuefuse.extraction.cache import SHELVES, Cache

Action = Literal["show", "clear", "trim"]


def cache(
    action: Annotated[Action, Argument(help="`trim` drops the cheapest tracks until the limit is met.")] = "show",
    transcripts: Annotated[bool, Option("--transcripts", help="With `clear`: drop Whisper's transcripts too.")] = False,
) -> None:
    """Show, clear or trim the track cache. CUEFUSE_CACHE moves it, and CUEFUSE_CACHE_GB sets its limit."""
    store = Cache()
    if action == "clear":
        store.clear(transcripts=transcripts)
    elif action == "trim":
        store.trim()
        if store.index_files():
            IndexFile().use(Index.forget_missing)
    print(f"{store.root} (limit {store.limit / 1e9:g} GB)")
    sizes = {shelf: [size for _, size in store.entries(shelf)] for shelf in SHELVES}
    rows = ((shelf, str(len(sizes[shelf])), f"{sum(sizes[shelf]) / 1e6:.1f}", note) for shelf, note in SHELVES.items())
    indexed = sum(path.stat().st_size for path in store.index_files())
    index = "index", "", f"{indexed / 1e6:.1f}", "for search; `trim` drops the recordings that are gone"
    print_table(("", "entries", "MB", ""), [*rows, index])
