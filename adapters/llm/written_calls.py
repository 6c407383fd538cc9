"""Recognises a function call that a model wrote into its text."""

import ast
import json
import re
from collections.abc import Collection
from typing import NoReturn

from adapters.llm.base import Json

Written = tuple[str, Json]

NAMESPACE = r"(?:(?:functions|default_api)\.)?"

_WRAPPING = re.compile(
    r"(?:[\s,;]|```(?:json|python|tool_code|tool_call)?|`|</?tool_call>|</function>|\[TOOL_CALLS\]|<\|python_tag\|>)*"
)
_NAME_THEN_OBJECT = re.compile(rf"(?:<function=)?{NAMESPACE}([\w-]{{1,64}})\s*[>(]?\s*(?=\{{)", re.ASCII)
_CLOSING = re.compile(r"\s*\)?")
_NAME_THEN_KEYWORDS = re.compile(rf"""{NAMESPACE}(\w{{1,64}}\((?:"[^"]*"|'[^']*'|[^()"'])*+\))""", re.ASCII)
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input")
_JSON_WORDS = {"true": True, "false": False, "null": None}

_SIGNS_OF_A_CALL = re.compile(
    r"""
      </?tool_?call | <function[=_>\s] | <invoke\s | \[TOOL_CALLS\] | <\|(?:python_tag|channel|tool)
    | \A[`\s\[]*+(?:json)?[\s\[]*+\{\s*(?:["']|\Z)          # a reply that opens as a JSON object
    | ["'](?:arguments|parameters|tool_calls)["']\s*:
    | \w\(\s*\{
    | (?:^\w+|_[A-Za-z0-9]+|[a-z][A-Z][a-z]+)\(\s*\w+\s*=   # keywords after a name that is not a word
    """,
    re.ASCII | re.MULTILINE | re.VERBOSE,
)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not JSON")


STRICT_JSON = json.JSONDecoder(parse_constant=_refuse_constant)


def holds_a_call(text: str, tools: Collection[str]) -> bool:
    """Whether any part of the text is an attempt at a call, however garbled."""
    if _SIGNS_OF_A_CALL.search(text):
        return True
    names = "|".join(map(re.escape, tools))
    attempt = rf"""\b(?:{names})(?:\(|["']?\s*:?\s*\{{| +\w+[:=]\S)|["']\s*:\s*["'](?:{names})["']"""
    return bool(tools and re.search(attempt, text, re.ASCII))


def recover(text: str, tools: Collection[str]) -> list[Written]:
    """The calls, if the text is nothing but whole calls to offered tools. Nothing is guessed or completed."""
    calls: list[Written] = []
    try:
        while text := _after(_WRAPPING, text):
            found, text = _take(text)
            calls += found
    except (ValueError, SyntaxError, TypeError, RecursionError):
        return []
    return calls if all(name in tools for name, _ in calls) else []


def _after(pattern: re.Pattern[str], text: str) -> str:
    match = pattern.match(text)
    return text[match.end() :] if match else text


def _take(text: str) -> tuple[list[Written], str]:
    """The calls that open the text, and what is left of it."""
    if match := _NAME_THEN_OBJECT.match(text):
        arguments, end = STRICT_JSON.raw_decode(text, match.end())
        return [(match[1], arguments)], _after(_CLOSING, text[end:])
    if match := _NAME_THEN_KEYWORDS.match(text):
        return [_from_python(match[1])], text[match.end() :]
    value, end = STRICT_JSON.raw_decode(text)
    return [_from_json(each) for each in (value if isinstance(value, list) else [value])], text[end:]


def _from_json(value: object) -> Written:
    match value:
        case {"function": dict() as function}:
            return _from_json(function)
        case {"name": str(name), **rest}:
            given = [key for key in rest if key not in ("type", "id")]
            if len(given) == 1 and given[0] in _ARGUMENT_KEYS:
                arguments = rest[given[0]]
                arguments = STRICT_JSON.decode(arguments) if isinstance(arguments, str) else arguments
                if isinstance(arguments, dict):
                    return name, arguments
    raise ValueError("not a call")


class _JsonWords(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(_JSON_WORDS[node.id]) if node.id in _JSON_WORDS else node


def _from_python(source: str) -> Written:
    match ast.parse(source, mode="eval").body:
        case ast.Call(func=ast.Name(id=name), args=[], keywords=keywords) if all(each.arg for each in keywords):
            values = {each.arg: ast.literal_eval(_JsonWords().visit(each.value)) for each in keywords}
            return name, STRICT_JSON.decode(json.dumps(values))  # refuses what Python has and JSON lacks
    raise ValueError("not a call")
