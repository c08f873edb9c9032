"""Finding the classes of games and the concepts, so that adding one takes a new file and no other edit."""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType
from typing import TypeVar

T = TypeVar("T")


def instances(package: ModuleType, kind: type[T]) -> list[T]:
    """The objects of `kind` that the package's modules hold."""
    modules = (
        import_module(f"{package.__name__}.{module.name}") for module in iter_modules(package.__path__)
    )
    return list(dict.fromkeys(x for module in modules for x in vars(module).values() if isinstance(x, kind)))
