"""Options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

import specbound
from specbound.cli.arguments import load_function
from specbound.cli.terminal import stage_printer
from specbound.files.structured import read_structured
from specbound.signatures.errors import SpecboundError
from specbound.signatures.settings import Settings, as_settings


def option(*names: str, help: str, metavar: str | None = None, panel: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel=panel, show_default=False)


model_option = functools.partial(option, panel="Model")
_budget = functools.partial(option, panel="Budget")
_record = functools.partial(option, panel="Tracing")

Json = Annotated[bool, option("--json", help="Print only the result, as JSON.")]
Out = Annotated[Path | None, option("--out", "-o", metavar="DIR", help="The output folder. Default: out/NAME.")]
ContractFile = Annotated[Path | None, option("--contract", metavar="FILE", help="A contract in JSON, YAML or TOML.")]
EvidencePath = Annotated[
    Path | None, option("--evidence", metavar="PATH", help="JSON, JSONL, CSV, a document or a folder of them.")
]
Gates = Annotated[
    list[str] | None, option("--gate", metavar="FILE.py:NAME", help="A gate of your own; may be repeated.")
]
Council = Annotated[bool, option("--council", help="Write with specialists, a critic, a synthesizer and a reviewer.")]
Policy = Annotated[
    list[str] | None, option("--policy", metavar="TEXT", help="Content that no document may hold; may be repeated.")
]
Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder that run or finalize wrote.")]
Assume = Annotated[bool, option("--assume", help="Record blocking questions as assumptions, and go on.")]
AnswersFile = Annotated[Path | None, option("--answers", metavar="FILE", help="The filled-in answers.md, or JSON.")]


@dataclass(frozen=True)
class JobOptions:
    """The options of every command that calls a model."""

    model: Annotated[
        str | None, model_option(metavar="NAME", help="local (default), local:FILE.gguf, agent, PROVIDER/NAME or none.")
    ] = None
    base_url: Annotated[str | None, model_option(metavar="URL", help="An OpenAI-compatible server.")] = None
    program: Annotated[Path | None, model_option(metavar="PATH", help="A compiled program.")] = None
    profile: Annotated[Literal["small", "strong"] | None, model_option(help="How far the model is trusted.")] = None
    temperature: Annotated[float | None, model_option(metavar="T", help="From 0 to 2. Default: the server's.")] = None
    max_reply_tokens: Annotated[
        int | None, model_option(metavar="N", help="The longest reply, with its reasoning.")
    ] = None
    prices: Annotated[
        str | None, model_option(metavar="IN,OUT", help="US dollars for a million tokens, such as 3,15.")
    ] = None
    function_calling: Annotated[
        bool, model_option("--function-calling", help="Try a function call first, before response_format.")
    ] = False
    fallback_model: Annotated[
        str | None, model_option(metavar="NAME", help="A stronger model for the last repair.")
    ] = None
    fallback_base_url: Annotated[str | None, model_option(metavar="URL", help="The fallback model's server.")] = None
    reviewer: Annotated[str | None, model_option(metavar="NAME", help="Another strong model to review each draft.")] = (
        None
    )
    settings_file: Annotated[
        Path | None, model_option("--settings", metavar="FILE", help="Any settings, such as roles. Flags win over it.")
    ] = None
    gate: Gates = None
    rules_folder: Annotated[
        Path | None, option("--rules", metavar="DIR", help="YAML files that extend the shipped word lists and rules.")
    ] = None
    harmless: Annotated[
        list[str] | None, option(metavar="VALUE", help="A value that looks like a secret and is none; may be repeated.")
    ] = None
    max_calls: Annotated[int | None, _budget(metavar="N", help="Stop after this many model calls.")] = None
    max_tokens: Annotated[int | None, _budget(metavar="N", help="Stop after this many tokens.")] = None
    max_cost: Annotated[float | None, _budget(metavar="USD", help="Stop after this cost.")] = None
    max_seconds: Annotated[float | None, _budget(metavar="S", help="Stop after this time.")] = None
    timeout: Annotated[float | None, _budget(metavar="S", help="How long one call may take. Default: 600.")] = None
    no_trace: Annotated[bool, _record("--no-trace", help="Record nothing in MLflow.")] = False
    store_text: Annotated[bool, _record("--store-text", help="Keep text in traces, not only hashes.")] = False
    quiet: Annotated[bool, option("--quiet", "-q", help="Show no progress.")] = False
    as_json: Json = False

    def settings(self, **more: Any) -> Settings:
        """Flags over the settings file over the defaults. `more` is a command's own settings; None is not given."""
        saved = read_structured(self.settings_file) if self.settings_file else {}
        if not isinstance(saved, dict):
            raise SpecboundError(f"{self.settings_file} must hold keys and values, such as max_calls: 20.")
        flags = {
            **{name: value for name, value in vars(self).items() if name in Settings.model_fields},
            "fallback_model": on_server("fallback-model", self.fallback_model, self.fallback_base_url),
            "roles": self.reviewer and {**saved.get("roles", {}), "reviewer": self.reviewer},
            "prices": _prices_in(self.prices),
            "harmless": self.harmless or None,
            "gates": [load_function(name, "--gate") for name in self.gate or ()],
            "rules": self.rules_folder,
            "on_stage": None if self.quiet else stage_printer(),
            **more,
        }
        given = {name: value for name, value in flags.items() if value is not None and value is not False}
        return as_settings({"trace": True} | saved | given | ({"trace": False} if self.no_trace else {}))

    def program_with(self, settings: Settings) -> "specbound.Program":
        """The compiled program if one is named, and else the shipped one, on the chosen model."""
        model: dict[str, Any] = {"model": self.model, "base_url": self.base_url, "settings": settings}
        return specbound.load(self.program, **model) if self.program else specbound.Program(**model)


def _prices_in(flag: str | None) -> dict[str, str] | None:
    if flag is None:
        return None
    prices = [price.strip() for price in flag.split(",")]
    if len(prices) not in (2, 3):
        raise SpecboundError("--prices takes INPUT,OUTPUT or INPUT,OUTPUT,CACHED, such as 3,15,0.3.")
    return dict(zip(("input", "output", "cached_input"), prices, strict=False))


def on_server(flag: str, model: str | None, base_url: str | None) -> str | dict[str, str] | None:
    """The model that a flag names, with the server that is given for it."""
    if base_url and not model:
        raise SpecboundError(f"--{flag.removesuffix('-model')}-base-url names no model. Add --{flag}.")
    return {"model": model, "base_url": base_url} if model and base_url else model or None


def with_groups_expanded(command: Callable[..., int]) -> Callable[..., int]:
    """Turn each parameter that is a dataclass, such as `options: JobOptions`, into one option for each field."""
    own = inspect.signature(command).parameters
    groups = {
        name: inspect.signature(own[name].annotation).parameters for name in own if is_dataclass(own[name].annotation)
    }
    flat = [one for name in own for one in groups.get(name, {name: own[name]}).values()]

    @functools.wraps(command)
    def expanded(**given: Any) -> int:
        for name, fields in groups.items():
            given[name] = own[name].annotation(**{field: given.pop(field) for field in fields})
        return command(**given)

    expanded.__signature__ = inspect.Signature([one.replace(kind=one.KEYWORD_ONLY) for one in flat])  # type: ignore[attr-defined]
    expanded.__annotations__ = {one.name: one.annotation for one in flat}
    return expanded
