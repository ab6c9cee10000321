"""What all the contract checks share."""

from cuefuse.base import bundle
from cuefuse.base.arrays import State


def expect(holds: object, rule: str) -> None:
    if not holds:
        raise AssertionError(f"The plugin breaks its contract: {rule}")


def stored(state: State) -> State:
    """The state as it comes back from a model file."""
    expect(isinstance(state, dict), "fit must return a dict")
    try:
        return bundle.unpack(bundle.pack(state))
    except TypeError as error:
        raise AssertionError(f"The plugin breaks its contract: {error}") from None
