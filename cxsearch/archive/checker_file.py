"""The independent checker as the one file that a referee gets."""

import ast
from importlib.resources import files

_PACKAGE = "cxsearch.checker"


def checker_file() -> bytes:
    """The package's modules in the order of their imports. No two of them define the same name."""
    imports: dict[str, set[str]] = {}
    bodies: dict[str, str] = {}

    def take(module: str) -> None:
        source = files(_PACKAGE).joinpath(f"{module}.py").read_text("utf-8")
        tree = ast.parse(source)
        heads = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        for node in heads:
            origin = (node.module or "") if isinstance(node, ast.ImportFrom) else ""
            if not origin.startswith(_PACKAGE):
                imports.setdefault(origin, set()).update(alias.name for alias in node.names)
            elif (other := origin.rpartition(".")[2]) not in bodies:
                take(other)
        body = "\n".join(source.splitlines()[heads[-1].end_lineno :]).strip()
        bodies[module] = f"# {ast.get_docstring(tree)}\n\n{body}\n"

    take("__main__")
    lines = [f"import {name}" for name in sorted(imports.pop(""))]
    lines += [f"from {origin} import {', '.join(sorted(names))}" for origin, names in sorted(imports.items())]
    about = ast.get_docstring(ast.parse(files(_PACKAGE).joinpath("__init__.py").read_text("utf-8")))
    return "\n\n".join([f'"""{about}\n"""', "\n".join(lines) + "\n", *bodies.values()]).encode()
