"""What is said of an option beside its type: its help, its range, and how it is typed in."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import Enum
from typing import Any


class _Default(Enum):
    """A member stays the same object when settings travel to another process."""

    AUTO = "auto"


AUTO: Any = _Default.AUTO
"""The default of a setting that depends on the input. It is replaced before the work starts."""


def option_name(keyword: str) -> str:
    return "-" * min(2, len(keyword)) + keyword.replace("_", "-")


@dataclass(frozen=True, eq=False)
class Option:
    """It goes in an annotation, as in `dim: Annotated[int, Option("The size.", 1, 100_000)]`."""

    help: str
    least: float = -math.inf
    most: float = math.inf
    _: KW_ONLY
    metavar: str | None = None
    choices: Collection[str] = ()
    """For names that come from a table."""
    parse: Callable[[str], Any] | None = None
    """For a value that is given as text, such as 500M."""
    of: Mapping[str, type] = field(default_factory=dict)
    """Settings classes by name. It applies to those that have its field, with their defaults."""
    default: str | int | None = None
    """Where no class gives it: a number, or in words."""
    flags: tuple[str, ...] = ()
    """Where they do not follow from its keyword."""
    repeats: bool = False

    def defaults(self, keyword: str) -> dict[str, Any]:
        """For each class that it applies to."""
        fields = {name: getattr(kind, "__dataclass_fields__", {}) for name, kind in self.of.items()}
        return {name: own[keyword].default for name, own in fields.items() if keyword in own}

    def common_default(self, keyword: str) -> Any:
        """The value that always does what leaving the option out does; None if there is none."""
        if isinstance(self.default, int):
            return self.default
        values = list(self.defaults(keyword).values())
        is_common = values and values == values[:1] * len(self.of) and values[0] is not AUTO
        return values[0] if is_common and self.default is None else None

    def describe(self, keyword: str, default: Any = None) -> str:
        """The help, with where the option applies and what it defaults to."""
        defaults, parts = self.defaults(keyword), [self.help]
        if 0 < len(defaults) < len(self.of):
            parts.append(f"For {_listed(list(defaults))}.")
        holders: dict[str, list[str]] = {}
        for name, value in (defaults or {"": default}).items():
            if not (value is None or value is AUTO or isinstance(value, bool | tuple)):
                holders.setdefault(f"{value:g}" if type(value) is float else str(value), []).append(
                    name
                )
        first, *others = holders or [""]
        text = self.default or "; ".join(
            [first, *(f"{_listed(holders[one])} {one}" for one in others)]
        )
        return " ".join(filter(None, [*parts, text and f"[default: {text}]"]))


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
