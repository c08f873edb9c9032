"""The keys of a JSON game that hold its resources, or its function on sets of actions."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cxsearch.errors import InputError, brief
from cxsearch.games.shapes import parse_shape
from cxsearch.games.structures import building
from cxsearch.games.structures.resources import Resources
from cxsearch.games.structures.set_functions import SetFunction
from cxsearch.games.structures.structure import Structure

KEYS = ("costs", "resources", "values", "basis", "utility", "shape", "sets", "shares")


def to_json(structure: Structure) -> dict[str, Any]:
    if isinstance(structure, SetFunction):
        shares = np.array(list(map(str, structure.shares)), object).reshape(-1, *structure.partial.shape)
        own = {"shape": list(structure.shape), "sets": list(map(str, structure.sets))}
        return own | ({"shares": shares.tolist()} if structure.shares else {})
    assert isinstance(structure, Resources)
    members = structure.names or range(structure.size)
    return {
        **({"costs": True} if structure.costs else {}),
        "basis": list(structure.rules.bases),
        "utility": list(structure.rules.utilities),
        **({"resources": list(structure.names)} if structure.names else {}),
        "values": [list(map(str, own)) if len(own) > 1 else str(own[0]) for own in structure.values],
        "actions": [[[members[r] for r in action] for action in own] for own in structure.actions],
    }


def are_costs(fields: Mapping[str, Any]) -> bool:
    """Anything else under that key is a note."""
    return str(fields.get("costs")).strip().lower() in ("true", "yes")


def from_json(fields: Mapping[str, Any], read: building.Read = building.amount) -> Structure | None:
    """None if the document has only tables."""
    if "sets" in fields and "shape" in fields:
        return building.set_function(parse_shape(fields["shape"]), fields["sets"], fields.get("shares"), read)
    names, actions = fields.get("resources", ()), fields.get("actions")
    values = names if isinstance(names, Mapping) else fields.get("values")
    # Beside tables, `values` may be a note and `actions` the labels.
    sets = isinstance(actions, list) and any(
        isinstance(x, list) for own in actions if isinstance(own, list) for x in own
    )
    if values is None or (not sets and {"utilities", "welfare"} & fields.keys()):
        return None
    if not isinstance(names, list | tuple | Mapping):
        raise InputError(f'resources {brief(names)}: list their names, as in ["bridge", "tunnel"]')
    rules = fields.get("basis"), fields.get("utility"), are_costs(fields)
    return building.resources(values, actions, *rules, list(names), read)
