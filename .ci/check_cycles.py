"""Fails if the files and folders of a crate's folder depend on each other in a circle, where a file
that adds an `impl` block to a type of its folder's `mod.rs` counts as a part of that `mod.rs`."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from os.path import commonprefix
from pathlib import Path

Name = tuple[str, ...]

COMMENT_OR_LITERAL = r"""(?s)//[^\n]*|/\*.*?\*/|\br(#*)".*?"\1|"(?:\\.|[^\\"])*"|'(?:\\.|[^\\'])'"""
ITEM = r"(?m)^(?:\w\S* )*(?:struct|enum|trait|type|fn|const|static) (\w+)"
USE = r"(\bpub(?:\([^)]*\))? )?\buse ([^;]+);"


def code_of(file: Path) -> str:
    """The file without its comments, literals and test items."""
    code = re.sub(COMMENT_OR_LITERAL, "", file.read_text(encoding="utf-8"))
    # rustfmt ends an item at the indent of its first line.
    return re.sub(r"(?ms)^( *)#\[cfg\(test\)\].*?^\1(?:\S[^\n]*)?[;,}] *$", "", code)


def imports(tree: str) -> Iterator[tuple[str, Name]]:
    """Each name that `use a::{b, c as d}` brings in, with its path."""
    prefixes: list[Name] = [()]
    for text, alias, end in re.findall(r"([\w:*]*)(?: as (\w+))?\s*([{},])", tree + ","):
        path = prefixes[-1] + tuple(re.findall(r"[\w*]+", "" if text == "self" else text))
        if end == "{":
            prefixes.append(path)
        elif text:
            yield alias or path[-1], path
        if end == "}":
            prefixes.pop()


class Crate:
    def __init__(self, src: Path) -> None:
        self.files: dict[Name, Path] = {}
        self.bodies: dict[Name, str] = {}
        self.imports: dict[Name, list[tuple[bool, str, Name]]] = {}
        self.items: dict[Name, list[str]] = {}
        for file in sorted(set(src.rglob("*.rs")) - {src / "main.rs"}):
            parts = file.relative_to(src).with_suffix("").parts
            module = parts[:-1] if file.stem == "mod" or parts == ("lib",) else parts
            code = code_of(file)
            self.files[module], self.bodies[module] = file, re.sub(USE, "", code)
            self.items[module] = re.findall(ITEM, code)
            self.imports[module] = [
                (bool(pub), *item) for pub, tree in re.findall(USE, code) for item in imports(tree)
            ]

    def definer(self, module: Name, path: Name) -> Name | None:
        """The module that defines what `path` means in `module`, if it is of this crate."""
        if not path or path == ("*",):
            return module
        steps = {"crate": (), "self": module, "super": module[:-1]}
        inner = steps.get(path[0], (*module, path[0]))
        if inner in self.files and path[1:]:
            return self.definer(inner, path[1:])
        for _, name, source in self.imports[module]:
            if name == path[0] != source[0]:
                return self.definer(module, source + path[1:])
        if path[0] in self.items[module]:
            return module
        globs = [source[:-1] for pub, name, source in self.imports[module] if pub and name == "*"]
        found = (self.definer(module, glob + path) for glob in globs)
        return next((definer for definer in found if definer is not None), None)

    def owner(self, module: Name) -> Name:
        """The module that `module` counts as."""
        types = re.findall(r"(?m)^impl(?:<.*?>)? (\w+)(?:<.*>)? \{", self.bodies[module])
        extends = any(self.definer(module, (name,)) == module[:-1] for name in types)
        return module[:-1] if extends and self.files[module].stem != "mod" else module

    def cycles(self) -> Iterator[list[str]]:
        """Each cycle, as the imports that make it."""
        owners = {module: self.owner(module) for module in self.files}
        graph: dict[Name, dict[Name, str]] = {}
        for user, body in self.bodies.items():
            inline = re.findall(r"(?<![\w.:])\w+(?:::\w+)*", body)
            paths = {tuple(path.split("::")) for path in inline}
            paths |= {path for public, _, path in self.imports[user] if not public}
            for path in sorted(paths):
                used = self.definer(user, path)
                if used is not None and owners[used] != owners[user]:
                    # The two are compared in the innermost folder that holds both.
                    depth = len(commonprefix([owners[user], owners[used]])) + 1
                    start, end = ((*owners[each], "mod")[:depth] for each in (user, used))
                    reason = f"{self.files[user]} uses {'::'.join(path[-2:])} of {self.files[used]}"
                    graph.setdefault(start, {}).setdefault(end, reason)
        while True:
            try:
                return TopologicalSorter(graph).prepare()
            except CycleError as error:
                ring = error.args[1][::-1]
                yield [graph[start][end] for start, end in zip(ring, ring[1:], strict=False)]
                del graph[ring[0]][ring[1]]


if __name__ == "__main__":
    crates = [Crate(root.parent) for root in sorted(Path().glob("*/src/lib.rs"))]
    cycles = [
        "\n  ".join(["Import cycle:", *cycle]) for crate in crates for cycle in crate.cycles()
    ]
    sys.exit("\n".join(cycles) or (None if crates else "no crate is in this folder"))
