"""Names for columns and keys that must not clash."""

from collections.abc import Container


def unused_key(name: str, taken: Container[str]) -> str:
    """The name with as many underscores after it as make it new."""
    while name in taken:
        name += "_"
    return name
