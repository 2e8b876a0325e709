"""Making a command of a function, with the options that a library function declares."""

import inspect
from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, Literal, cast, get_origin

import typer
from typer.core import TyperCommand, TyperOption

from wordvec_cli import progress
from wordvec_cli.cli.messages import reporter_for
from wordvec_cli.errors import UsageError
from wordvec_cli.options.keywords import Keyword, alternatives, keywords_of
from wordvec_cli.options.option import Option, option_name
from wordvec_cli.parallel import set_default_threads
from wordvec_cli.text.options import TextOptions

type Command = Callable[..., None]

_ONLY = inspect.Parameter.KEYWORD_ONLY
_QUIET = Keyword(
    inspect.Parameter("quiet", _ONLY, default=False, annotation=bool),
    Option("Show no progress and no notes.", flags=("-q", "--quiet")),
)
# The help lists a command's own options before those that many share.
_LAST = [*TextOptions.__annotations__, "seed", "as_json", "threads", "quiet"]
_METAVARS = {int: "N", float: "X", str: "FILE"}


class OnceEach(TyperCommand):
    """Refuses an option that is given twice, of which the parser would keep only the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if not ctx.resilient_parsing:
            *_, typed = self.make_parser(ctx).parse_args(list(args))
            for option, times in Counter(typed).items():
                if times > 1 and isinstance(option, TyperOption) and not _can_repeat(option):
                    flags = "/".join([*option.opts, *option.secondary_opts])
                    raise UsageError(f"{flags} is given {times} times, but takes one value")
        return super().parse_args(ctx, args)


def _can_repeat(option: TyperOption) -> bool:
    """A flag with no opposite says the same each time."""
    return option.multiple or (option.is_flag and not option.secondary_opts)


def command(library: Callable[..., Any] | None = None) -> Callable[[Command], Command]:
    """Beside its own parameters, the function gets those options of `library` that were typed."""

    def decorate(function: Command) -> Command:
        own = keywords_of(function)
        offered = {} if library is None else cast(Any, library).keywords
        inherited = {
            name: keyword for name, keyword in offered.items() if keyword.option and name not in own
        }
        keywords = own | inherited | {"quiet": _QUIET}

        @wraps(function)
        def run(quiet: bool, **typed: Any) -> None:
            progress.install(reporter_for(quiet))
            given = {
                name: keywords[name].checked(value) if keywords[name].option else value
                for name, value in typed.items()
                if not keywords[name].is_left_out(value)
            }
            set_default_threads(given.get("threads"))
            function(**given)

        order = sorted(keywords, key=lambda name: _LAST.index(name) if name in _LAST else -1)
        parameters = [_for_typer(keywords[name]) for name in order]
        cast(Any, run).__signature__ = inspect.Signature(parameters)
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate


def _for_typer(keyword: Keyword) -> inspect.Parameter:
    """An option that was not typed is None, so that its default stays in one place."""
    parameter, option = keyword.parameter.replace(kind=_ONLY), keyword.option
    if option is None:
        return parameter
    kind = _typed_as(alternatives(parameter.annotation)[0], option)
    declaration = typer.Option(
        *(option.flags or [option_name(parameter.name)]),
        metavar=option.metavar or _METAVARS.get(kind),
        help=keyword.help(),
        show_default=False,
    )
    default = False if parameter.default is False else None
    return parameter.replace(default=default, annotation=Annotated[kind | None, declaration])


def _typed_as(kind: Any, option: Option) -> Any:
    if option.choices:
        return Literal[tuple(option.choices)]
    if option.repeats:
        return list[str]
    if get_origin(kind) is tuple:
        return tuple[str, str]
    is_plain = kind in (bool, int, float) or get_origin(kind) is Literal
    return kind if is_plain and not option.parse else str
