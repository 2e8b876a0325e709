"""Reading a function's options from its signature, and checking the values that it is given.

An alias in such a signature must be a plain assignment: a `type` statement would hide its value.
"""

import inspect
from collections.abc import Callable, Hashable
from numbers import Integral, Real
from os import PathLike
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, Unpack, cast, get_args, get_origin

from wordvec_cli.errors import ArgumentError, UsageError
from wordvec_cli.options.option import Option, option_name

_MISFIT = object()
_CALLED = {
    int: "a whole number",
    float: "a number",
    bool: "True or False",
    PathLike: "a path",
    str: "a string",
}


class Keyword(NamedTuple):
    """A parameter. Its annotation is the bare type."""

    parameter: inspect.Parameter
    option: Option | None

    def help(self) -> str:
        name, default = self.parameter.name, self.parameter.default
        return "" if self.option is None else self.option.describe(name, default)

    def is_left_out(self, value: Any) -> bool:
        """None asks for the default, and so does False for a plain flag."""
        return value is None or (value is False and self.parameter.default is False)

    def checked(self, value: Any) -> Any:
        """As the plain type that provenance can hold, if it is of the type and in range."""
        name, kind, option = self.parameter.name, self.parameter.annotation, self.option
        if option and option.parse and isinstance(value, str):
            value = option.parse(value)
        if (fitted := _fitted(value, kind)) is _MISFIT:
            wanted = " or ".join(filter(None, map(_called, alternatives(kind))))
            raise ArgumentError(f"{name} must be {wanted}, not {_shown(value)}")
        if option and option.choices and fitted not in option.choices:
            raise UsageError(
                f"{option_name(name)} cannot be {value}; choose from {', '.join(option.choices)}"
            )
        if option and type(fitted) in (int, float) and not option.least <= fitted <= option.most:
            ends = [
                f"{end:g}" if isinstance(end, float) else end for end in (option.least, option.most)
            ]
            span = f"at least {ends[0]}" if ends[1] == "inf" else f"from {ends[0]} to {ends[1]}"
            raise UsageError(
                f"{option_name(name)} must be {'a number' if ends[0] == '-inf' else span}"
            )
        return fitted


def keywords_of(function: Callable[..., Any]) -> dict[str, Keyword]:
    """`**options: Unpack[Group]` stands for a keyword for each key of that TypedDict."""
    own, grouped = {}, {}
    for name, parameter in inspect.signature(function).parameters.items():
        if get_origin(parameter.annotation) is Unpack:
            grouped = group_keywords(get_args(parameter.annotation)[0])
        elif parameter.kind is not parameter.VAR_KEYWORD:
            kind, option = _unwrapped(parameter.annotation)
            own[name] = Keyword(parameter.replace(annotation=kind), option)
    leading = {
        name: one
        for name, one in own.items()
        if one.parameter.kind is not one.parameter.KEYWORD_ONLY
    }
    return leading | grouped | own


def group_keywords(group: type) -> dict[str, Keyword]:
    keywords = {}
    for name, annotation in group.__annotations__.items():
        kind, option = _unwrapped(annotation)
        default = option and option.common_default(name)
        default = False if kind is bool and not (option and option.flags) else default
        only = inspect.Parameter.KEYWORD_ONLY
        keywords[name] = Keyword(
            inspect.Parameter(name, only, default=default, annotation=kind), option
        )
    return keywords


def alternatives(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def _unwrapped(annotation: Any) -> tuple[Any, Option | None]:
    if get_origin(annotation) is Annotated and isinstance(get_args(annotation)[1], Option):
        kind, option = get_args(annotation)
        return kind, option
    return annotation, None


def _fitted(value: Any, kind: Any) -> Any:
    """Containers are not looked into, and a type that is named by a string is not checked."""
    is_number = not isinstance(value, bool)
    for one in alternatives(kind):
        origin = get_origin(one) or one
        if one is int or one is float:
            if is_number and isinstance(value, Integral if one is int else Real):
                return one(cast(Any, value))
        elif one is bool:
            if isinstance(value, Hashable) and value in {False, True}:
                return bool(value)
        elif origin is Literal:
            if isinstance(value, str) and value in get_args(one):
                return str(value)
        elif (
            origin is inspect.Parameter.empty
            or not isinstance(origin, type)
            or isinstance(value, origin)
        ):
            return value
    return _MISFIT


def _called(kind: Any) -> str:
    origin = get_origin(kind) or kind
    if origin is Literal:
        return " or ".join(map(repr, get_args(kind)))
    return "" if origin is NoneType else _CALLED.get(origin, origin.__name__)


def _shown(value: Any) -> str:
    text = repr(value) if isinstance(value, str | Real | NoneType) else ""
    return text if 0 < len(text) <= 40 else type(value).__name__
