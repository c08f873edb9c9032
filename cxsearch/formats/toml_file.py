"""Reading a TOML file of settings, whose keys may be spelled in any letter case."""

import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cxsearch.errors import InputError, brief, choice


@contextmanager
def toml_file(path: Path) -> Iterator[dict[str, Any]]:
    """The file's table. An error within the block names the file."""
    try:
        # Floats stay text, so that 0.1 is the decimal as written.
        yield tomllib.loads(path.read_text(encoding="utf-8-sig"), parse_float=lambda s: s.replace("_", ""))
    except UnicodeDecodeError:
        raise InputError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def keyed(
    table: Any, known: Collection[str], what: str, synonyms: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """The table under the `known` spellings of its keys."""
    if not isinstance(table, Mapping):
        raise InputError(f"{what} must be a table, not {brief(table)}")
    keys = [choice("key", (synonyms or {}).get(key.lower(), key), known) for key in table]
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise InputError(f"the key {twice[0]!r} is given twice")
    return dict(zip(keys, table.values(), strict=True))


def listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def let_table(let: Any) -> dict[str, str]:
    if not isinstance(let, dict):
        raise InputError('let must be a table, as in let = { k = "profiles + 1" }')
    return {name: str(text) for name, text in let.items()}
