"""JSON, YAML and TOML as plain data, with no entry dropped or reinterpreted."""

import io
import json
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from specbound.files.text import one_line, read_text
from specbound.signatures.errors import SpecboundError

STRUCTURED_SUFFIXES = frozenset({".json", ".yaml", ".yml", ".toml"})
_TYPED_KEYS = {"json_schema", "format_version"}
_GUESSED_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("bool", "int", "float", "timestamp", "value")}
_MAX_YAML_NODES = 200_000


def read_structured(path: Path) -> Any:
    """Read by the file's suffix. Any other suffix is read as YAML, which covers JSON from a pipe."""
    text = read_text(path)
    if not text.strip():
        raise SpecboundError(f"{path} is empty. Fill it in, or leave it out.")
    return parse(text, {".json": "JSON", ".toml": "TOML"}.get(path.suffix.lower(), "YAML"), path)


def read_json_lines(path: Path) -> Iterator[tuple[int, Any]]:
    """Read JSONL: the number and the value of each line that is not blank."""
    for number, line in enumerate(io.StringIO(read_text(path), newline=None), 1):
        if line.strip():
            yield number, parse(line.rstrip("\n"), "JSON", f"{path}, line {number},")


def parse(text: str, language: str, name: str | Path) -> Any:
    try:
        if language == "JSON":
            return json.loads(text, object_pairs_hook=_unique, parse_constant=_refuse)
        return tomllib.loads(text) if language == "TOML" else _yaml(text)
    except yaml.MarkedYAMLError as error:
        cause = f"{error.problem}, line {error.problem_mark.line + 1 if error.problem_mark else 1}"
    except (ValueError, yaml.YAMLError) as error:
        cause = one_line(error)
    except RecursionError:
        cause = "it is nested too deeply"
    raise SpecboundError(f"{name} is not valid {language} ({cause}). Correct it.")


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a JSON value")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = {}
    for key, value in pairs:
        if key in mapping:
            raise ValueError(f"the key {key!r} is given twice")
        mapping[key] = value
    return mapping


def _yaml(text: str) -> Any:
    """Read YAML with its values as typed. It would turn the term `no` into false, and version `1.10` into 1.1."""
    loader = yaml.SafeLoader(text)
    root = loader.get_single_node()
    if root is None:
        return None
    waiting = [(root, False)]
    for _ in range(_MAX_YAML_NODES):
        if not waiting:
            return loader.construct_document(root)
        node, typed = waiting.pop()
        if isinstance(node, yaml.MappingNode):
            _unique([(str(key.value), None) for key, _ in node.value])
            for key, value in node.value:
                waiting += [(key, False), (value, typed or str(key.value) in _TYPED_KEYS)]
        elif isinstance(node, yaml.SequenceNode):
            waiting += [(entry, typed) for entry in node.value]
        elif not typed and node.tag in _GUESSED_TAGS:
            node.tag = "tag:yaml.org,2002:str"
    raise ValueError(f"it expands to over {_MAX_YAML_NODES:,} values")
