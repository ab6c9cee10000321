"""YAML as people mean it, with the line of every value, and limits that make a stranger's file safe to read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from cuefuse.base.errors import CuefuseError
from cuefuse.base.files import read_text

MAX_BYTES = 2**20
MAX_DEPTH = 32
MAX_VALUES = 100_000

Location = Sequence[str | int]


class _Loader(yaml.CSafeLoader):
    """The scalars of YAML 1.2, in which `no` is Norwegian and `1e-3` is a number."""

    yaml_implicit_resolvers: dict[Any, Any] = {}  # noqa: RUF012


for _tag, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]{0,17})",
    "float": r"[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(rf"({_pattern})\Z"), None)


@dataclass(frozen=True)
class YamlDocument:
    """`name` is what messages call the document: usually its path."""

    name: str
    data: Any
    root: yaml.Node | None

    def __reduce__(self) -> tuple[Any, ...]:
        return YamlDocument, (self.name, self.data, None)  # the parser's marks cannot be sent to a worker

    @classmethod
    def read(cls, path: Path) -> "YamlDocument":
        try:
            return cls.parse(read_text(path, limit=MAX_BYTES), name=str(path))
        except CuefuseError as error:
            if isinstance(error.__cause__, UnicodeError):
                raise CuefuseError(f"{path}: not UTF-8 text, as YAML must be. Save it as UTF-8.") from error
            raise

    @classmethod
    def parse(cls, text: str, *, name: str) -> "YamlDocument":
        text = text.replace("\N{NO-BREAK SPACE}", " ")  # as in an example copied from a web page
        loader = _Loader(text)
        try:
            _check_depth(text, name)
            root = loader.get_single_node()
            if root is None:
                return cls(name, None, None)
            _check_size_and_keys(root, name)
            return cls(name, loader.construct_document(root), root)
        except yaml.MarkedYAMLError as error:
            line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
            hint = " Indent with spaces, not tabs." if re.search(r"^ *\t", text, re.MULTILINE) else ""
            raise CuefuseError(f"{name}{line}: not valid YAML: {error.problem}.{hint}") from error
        except CuefuseError:
            raise
        except (
            yaml.YAMLError,
            ValueError,
            LookupError,
            AttributeError,
        ) as error:  # explicit tags can raise any of them
            raise CuefuseError(f"{name}: not valid YAML: {error}") from error

    def locate(self, location: Location) -> tuple[int, int]:
        """How many steps of the location the document holds, and the line of the last of them."""
        data, node, found, line = self.data, self.root, 0, 1
        for step in location:
            if isinstance(data, dict) and step in data:
                pairs = node.value if isinstance(node, yaml.MappingNode) else []
                key, node = next(
                    ((key, value) for key, value in reversed(pairs) if key.value == str(step)), (None, None)
                )
            elif isinstance(data, list) and isinstance(step, int) and step < len(data):
                key = node = node.value[step] if isinstance(node, yaml.SequenceNode) else None
            else:
                continue
            data, found, line = data[step], found + 1, key.start_mark.line + 1 if key else line
        return found, line

    def place(self, location: Location) -> str:
        return f"{self.name}, line {self.locate(location)[1]}" if self.root else self.name


def _check_depth(text: str, name: str) -> None:
    """Before composing, which recurses in C, and with no limit in older versions of libyaml."""
    depth = 0
    for event in yaml.parse(text, Loader=_Loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise CuefuseError(f"{name}: nested deeper than the limit of {MAX_DEPTH} levels.")


def _check_size_and_keys(root: yaml.Node, name: str) -> None:
    """An alias counts each time that it is used, so a few lines cannot unfold into gigabytes."""
    waiting, count = [(root, 0)], 0
    while waiting:
        node, depth = waiting.pop()
        count += 1
        if count + len(waiting) > MAX_VALUES or depth > MAX_DEPTH:
            raise CuefuseError(f"{name}: unfolds past the limit of {MAX_VALUES:,} values or {MAX_DEPTH} levels.")
        if isinstance(node, yaml.SequenceNode):
            waiting += [(item, depth + 1) for item in node.value]
        elif isinstance(node, yaml.MappingNode):
            seen = set()
            for key, value in node.value:
                where = f"{name}, line {key.start_mark.line + 1}"
                if not isinstance(key, yaml.ScalarNode):
                    raise CuefuseError(f"{where}: a key must be a plain name.")
                if key.value in seen:
                    raise CuefuseError(f"{where}: {key.value!r} is given twice.")
                seen.add(key.value)
                waiting.append((value, depth + 1))
