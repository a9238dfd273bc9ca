"""A session's configuration (`hiveconf`) and variables (`hivevar`)."""

from __future__ import annotations

from collections.abc import Mapping

from hive_kernel.errors import HiveError
from hive_kernel.settings.defaults import DEFAULTS, FOLLOWED, OLD_NAMES, TRUTHS, choices_of, fault_in, zone_named
from hive_kernel.settings.unfollowed import warnings_about

_ENGINE_PREFIXES = ("hive.", "mapred.", "mapreduce.", "tez.")


class Settings:
    def __init__(self, hiveconf: Mapping[str, str], hivevar: Mapping[str, str]) -> None:
        self.configuration = dict(DEFAULTS)
        self.variables = dict(hivevar)
        self.untold = [warning for pair in hiveconf.items() for warning in self.set(*pair)]  # until a statement runs
        self._initial = dict(self.configuration)

    def __getitem__(self, name: str) -> str:
        return self.configuration[name]

    def enabled(self, name: str) -> bool:
        value = self[name].lower()
        return (value if value in TRUTHS else DEFAULTS[name]) == "true"

    def is_strict_about(self, *checks: str) -> str | None:
        """The assignment that asks for one of them. The older hive.mapred.mode, if it is set, decides for all."""
        if (mode := self.configuration.get("hive.mapred.mode")) is not None:
            return "hive.mapred.mode=strict" if mode == "strict" else None
        names = (f"hive.strict.checks.{check}" for check in checks)
        return next((f"{name}=true" for name in names if self.enabled(name)), None)

    def lets_drop_miss(self, if_exists: bool) -> bool:
        return if_exists or self.enabled("hive.exec.drop.ignorenonexistent")

    def number(self, name: str) -> float:
        return float(self[name].rstrip("fFdD"))  # Java's spellings of a float

    @property
    def time_zone(self) -> str:
        return zone_named(self["hive.local.time.zone"])

    def set(self, name: str, value: str) -> list[str]:
        """Store a value, and return any warnings about it."""
        current = OLD_NAMES.get(name, name)
        fault = fault_in(current, value)
        if fault and choices_of(current) != TRUTHS:
            raise HiveError(fault)
        self.configuration |= {name: value, current: value}
        if fault:
            return [f"{fault} As in Hive, the default holds, which is {DEFAULTS[current]}."]
        return [] if name in FOLLOWED else warnings_about(name, value, FOLLOWED)

    def reset(self, names: list[str]) -> None:
        """Go back to the values that the session began with. As in Hive, names that users made up stay."""
        names = names or [name for name in self.configuration if name in DEFAULTS or name.startswith(_ENGINE_PREFIXES)]
        for name in (*names, *(OLD_NAMES[name] for name in names if name in OLD_NAMES)):
            self.configuration.pop(name, None)
            if name in self._initial:
                self.configuration[name] = self._initial[name]

    def snapshot(self) -> Settings:
        """A copy that a later SET does not reach."""
        copy = Settings({}, self.variables)
        copy.configuration = dict(self.configuration)
        return copy
