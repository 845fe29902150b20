"""Units as papers write them. A table, because pint would read `a`, `in` and `as` in prose as units."""

import re
from dataclasses import dataclass

from litloop.works.script import CJK


@dataclass(frozen=True)
class Unit:
    dimension: str
    factor: float = 1
    offset: float = 0


PERCENT = Unit("percent")
P_VALUE = Unit("p-value")

_PREFIXES = {
    "p": 1e-12, "n": 1e-9, "μ": 1e-6, "µ": 1e-6, "u": 1e-6, "m": 1e-3, "c": 1e-2, "d": 1e-1,
    "": 1, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12,
}  # fmt: skip
_SPELLED = {"nano": 1e-9, "micro": 1e-6, "milli": 1e-3, "centi": 1e-2, "": 1, "kilo": 1e3}
_METRIC = {
    "length": ("m", "pnμµumck", "meter metre"),
    "mass": ("g", "pnμµumk", "gram"),
    "volume": ("l L", "nμµumd", "liter litre"),
    "time": ("s", "pnμµum", "second"),
    "amount": ("mol", "pnμµum", "mole"),
    "molarity": ("M", "pnμµum", "molar"),
    "frequency": ("Hz", "kMGT", ""),
    "voltage": ("V", "μµmk", "volt"),
    "current": ("A", "pnμµm", "ampere"),
    "power": ("W", "μµmkMGT", "watt"),
    "energy": ("J", "mkMG", "joule"),
    "particle energy": ("eV", "mkMGT", ""),
    "pressure": ("Pa", "kMG", ""),
    "dose": ("Gy Sv", "μµmc", ""),
    "bases": ("bp", "kMG", ""),
    "molecular mass": ("Da", "kM", ""),
    "bytes": ("B", "kMGT", "byte"),
}
_DAY = 86_400
_OTHERS = {
    PERCENT: "%|％|percent|per cent|pct|percentage point|个百分点",
    Unit("percent", 0.1): "‰",
    Unit("ratio"): "fold|times|×|x|倍",
    Unit("time"): "sec|秒",
    Unit("time", 1e-3): "msec|毫秒",
    Unit("time", 60): "min|minute|分钟",
    Unit("time", 3600): "h|hr|hour|小时|个小时",
    Unit("time", _DAY): "d|day|天",
    Unit("time", 7 * _DAY): "wk|week|周|星期",
    Unit("time", 365.25 * _DAY / 12): "mo|month|个月",
    Unit("time", 365.25 * _DAY): "y|yr|year|年|岁",
    Unit("time", 3652.5 * _DAY): "decade",
    Unit("length"): "米",
    Unit("length", 1e-9): "纳米",
    Unit("length", 1e-6): "micron|微米",
    Unit("length", 1e-3): "毫米",
    Unit("length", 1e-2): "厘米",
    Unit("length", 1e3): "公里|千米",
    Unit("length", 0.0254): "inch|inches",
    Unit("length", 0.3048): "ft|feet",
    Unit("length", 1609.344): "mile",
    Unit("mass"): "克",
    Unit("mass", 1e-6): "mcg|微克",
    Unit("mass", 1e-3): "毫克",
    Unit("mass", 1e3): "千克|公斤",
    Unit("mass", 1e6): "ton|tonne|吨",
    Unit("mass", 453.592): "lb|pound",
    Unit("volume"): "升",
    Unit("volume", 1e-3): "毫升",
    Unit("bases", 1e3): "kb",
    Unit("frequency"): "赫兹",
    Unit("pressure", 133.322): "mmHg|mm Hg",
    Unit("energy", 4184): "kcal",
    Unit("temperature", 1, 273.15): "°C|° C|ºC|℃|degrees Celsius|摄氏度",
    Unit("temperature", 5 / 9, 255.372): "°F|° F|℉",
    Unit("temperature"): "kelvin",
    Unit("activity"): "IU|U|国际单位",
    Unit("loudness"): "dB|分贝",
    Unit("rotation"): "rpm",
    Unit("area"): "ha|hectare|公顷",
    Unit("parts", 1e-6): "ppm",
    Unit("parts", 1e-9): "ppb",
}


def _table() -> dict[str, Unit]:
    table: dict[str, Unit] = {}
    for dimension, (symbols, prefixes, names) in _METRIC.items():
        table |= {p + s: Unit(dimension, _PREFIXES[p]) for s in symbols.split() for p in ("", *prefixes)}
        table |= {p + n: Unit(dimension, factor) for n in names.split() for p, factor in _SPELLED.items()}
    table |= {name: unit for unit, names in _OTHERS.items() for name in names.split("|")}
    table |= {
        f"{name}s": unit
        for name, unit in table.items()
        if len(name) > 3 or name in ("day", "hr", "yr", "wk", "min", "ton", "lb")
    }
    # Alone, these capitals are more often a panel of a figure, a million or a billion.
    return {name: unit for name, unit in table.items() if name not in ("A", "B", "M")}


_UNITS = _table()
_NAME = "|".join(map(re.escape, sorted(_UNITS, key=len, reverse=True)))
_WHOLE = rf"({_NAME})(?:(?<![A-Za-z])|(?![^\W{CJK}]))"
_BETWEEN = r"(?: (?:consecutive|successive|additional|further|more|full)(?= ))?[\s-]?"
_UNIT = re.compile(rf"{_BETWEEN}{_WHOLE}(?:\s?(?:/|per |每|(?<= )a )\s?{_WHOLE})?")
_TENTHS = re.compile("成(?![员功年本分果绩为长熟像都立不])")


def unit_at(text: str, position: int) -> tuple[Unit | None, int]:
    """The unit that follows a number, and where it ends."""
    if _TENTHS.match(text, position):
        return Unit("percent", 10), position + 1
    if not (match := _UNIT.match(text, position)):
        return None, position
    unit = _UNITS[match[1]]
    if match[2] and unit.dimension != "percent":
        per = _UNITS[match[2]]
        unit = Unit(f"{unit.dimension}/{per.dimension}", unit.factor / per.factor)
    return unit, match.end()
