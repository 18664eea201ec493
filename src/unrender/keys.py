"""Names for columns and keys that must not clash."""

from collections.abc import Container


def unused_key(name: str, taken: Container[str]) -> str:
    """The name with as many underscores after it as make it new."""
    while name in taken:
        name += "_"
    return name


def claim_column(name: str, taken: set[str]) -> str:
    """A column name that is new to `taken`, which it joins in lower case. Databases pay no heed to letter case."""
    name = name or "_"
    while name.lower() in taken:
        name += "_"
    taken.add(name.lower())
    return name
