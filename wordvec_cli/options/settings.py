"""The settings of a job: the options that apply to it, with their defaults filled in."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from wordvec_cli.errors import UsageError
from wordvec_cli.options.option import AUTO, option_name


def does_not_apply(keyword: str, reason: str) -> UsageError:
    return UsageError(f"{option_name(keyword)} does not apply to {reason}")


@dataclass(frozen=True)
class BaseSettings:
    given: frozenset[str] = field(default=frozenset(), kw_only=True, compare=False, repr=False)
    """The fields that the user set."""

    @classmethod
    def names(cls) -> list[str]:
        return [one.name for one in fields(cls) if one.name != "given"]

    @classmethod
    def of(cls, options: Mapping[str, Any], defaults: Mapping[str, Any] | None = None) -> Self:
        """From those options that it has a field for. One that would be ignored is an error."""
        own = cls.names()
        given = {name: value for name, value in options.items() if name in own}
        others = {name: value for name, value in (defaults or {}).items() if name in own}
        settings = cls(**others | given, given=frozenset(given))
        unused = settings.unused()
        for name in filter(unused.__contains__, given):
            raise does_not_apply(name, unused[name])
        settings.check()
        return replace(settings, **{name: getattr(cls, name) for name in others if name in unused})

    def unused(self) -> dict[str, str]:
        """The fields that mean nothing beside the others, each with the reason."""
        return {}

    def check(self) -> None:
        """Refuse values that contradict each other."""

    def in_effect(self) -> dict[str, Any]:
        unused = self.unused()
        values = {name: getattr(self, name) for name in self.names() if name not in unused}
        return {name: value for name, value in values.items() if value is not None}

    def resolved(self, **values: Any) -> Self:
        """With these values in the fields that are still AUTO."""
        return replace(
            self, **{k: value for k, value in values.items() if getattr(self, k) is AUTO}
        )
