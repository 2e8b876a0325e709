"""The boundary between a caller's Python and the library."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import wraps
from typing import Any, cast, overload

from wordvec_cli.api import gensim_names
from wordvec_cli.errors import ArgumentError, WvError, describe_failure
from wordvec_cli.options.keywords import Keyword, keywords_of


@contextmanager
def as_wv_errors() -> Iterator[None]:
    try:
        yield
    except (OSError, MemoryError) as error:
        raise WvError(describe_failure(error)) from error


@overload
def public[Function: Callable[..., Any]](function: Function, /) -> Function: ...
@overload
def public[Function: Callable[..., Any]](
    *, without: Iterable[str]
) -> Callable[[Function], Function]: ...
def public(function: Any = None, /, *, without: Iterable[str] = ()) -> Any:
    """Give a function real keywords for its group of options, and check every argument.

    A keyword that is None is left out, so `**options` holds only what the caller chose.
    """
    if function is None:
        return lambda function: _checking(function, set(without))
    return _checking(function, set())


def _checking(function: Callable[..., Any], hidden: set[str]) -> Callable[..., Any]:
    keywords = {name: one for name, one in keywords_of(function).items() if name not in hidden}
    own = inspect.signature(function)
    signature = own.replace(parameters=[one.parameter for one in keywords.values()])

    @wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        for name in named.keys() - keywords.keys():
            meant = gensim_names.OPTIONS.get(name) or "".join(get_close_matches(name, keywords, 1))
            close = meant and f"; did you mean {meant}?"
            raise ArgumentError(f"{function.__qualname__}() has no option {name}{close}")
        try:
            bound = signature.bind(*arguments, **named)
        except TypeError as error:
            raise ArgumentError(f"{function.__qualname__}(): {error}") from None
        given = bound.arguments
        for name, value in list(given.items()):
            keyword = keywords[name]
            parameter = keyword.parameter
            if parameter.kind is parameter.VAR_POSITIONAL:
                given[name] = tuple(map(keyword.checked, value))
            elif parameter.kind is parameter.KEYWORD_ONLY and keyword.is_left_out(value):
                del given[name]
            elif not (value is None and parameter.default is None):
                given[name] = keyword.checked(value)
        with as_wv_errors():
            return function(*bound.args, **bound.kwargs)

    cast(Any, call).__signature__, cast(Any, call).keywords = signature, keywords
    call.__doc__ = inspect.cleandoc(function.__doc__ or "") + _option_help(keywords)
    return call


def _option_help(keywords: dict[str, Keyword]) -> str:
    lines = [f"    {name}: {one.help()}" for name, one in keywords.items() if one.option]
    return "\n".join(["", "", "Options:", *lines]) if lines else ""
