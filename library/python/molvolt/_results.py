"""What the commands return."""

from __future__ import annotations

import html
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from . import _core

Row = dict[str, Any]


class Table(list[Row]):
    """A list of rows, each a dict as in the command's JSON. table["name"] gives a column, as an array."""

    def __init__(self, rows: Iterable[Row], units: Mapping[str, str]) -> None:
        super().__init__(rows)
        self.units = dict(units)
        """Of each column, in their order; empty where it has none."""

    @property
    def columns(self) -> list[str]:
        return list(self.units)

    @overload
    def __getitem__(self, key: str, /) -> NDArray[Any]: ...
    @overload
    def __getitem__(self, key: SupportsIndex, /) -> Row: ...
    @overload
    def __getitem__(self, key: slice, /) -> Table: ...
    def __getitem__(self, key: str | SupportsIndex | slice, /) -> NDArray[Any] | Row | Table:
        if isinstance(key, slice):
            return Table(super().__getitem__(key), self.units)
        if not isinstance(key, str):
            return super().__getitem__(key)
        if key not in self.units and not (self and key in self[0]):
            raise KeyError(f"there is no column {key}, only {', '.join(self.units)}")
        cells = [row[key] for row in self]
        return np.array(cells, dtype=str if any(isinstance(cell, str) for cell in cells) else float)  # None is NaN

    def to_pandas(self) -> Any:
        """A DataFrame, with the units in its attrs."""
        import pandas

        frame = pandas.DataFrame({name: self[name] for name in self.units})
        frame.attrs["units"] = dict(self.units)
        return frame

    def __repr__(self) -> str:
        return f"<molvolt.Table: {len(self)} rows of {', '.join(self.units)}>"

    def _repr_html_(self) -> str:
        def cells(tag: str, values: Iterable[Any]) -> str:
            texts = ("" if one is None else f"{one:.5g}" if isinstance(one, float) else str(one) for one in values)
            return "<tr>" + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for text in texts) + "</tr>"

        most = 20
        head = cells("th", (f"{name} ({unit})" if unit else name for name, unit in self.units.items()))
        rows = "".join(cells("td", (row[name] for name in self.units)) for row in self[:most])
        return f"<table>{head}{rows}</table>" + (f"<p>and {len(self) - most} more</p>" if len(self) > most else "")


class Result:
    """What a command gives. Its attributes are the keys of the command's JSON, and any arrays or maps beside those."""

    def __init__(self, command: str, made: _core.Result, notes: list[str], **parts: Any) -> None:
        self._command = command
        self._made: _core.Result | None = made
        self._notes = notes
        self._parts = {name: made.array(name) for name in made.array_names()} | parts

    @cached_property
    def _json(self) -> str:
        assert self._made is not None  # a result that was unpickled has its JSON already
        return self._made.json()

    @cached_property
    def _values(self) -> dict[str, Any]:
        assert self._made is not None
        values = self.to_dict()
        for name in self._made.table_names():
            rows = values[name] if name in values else json.loads(self._made.table(name))
            values[name] = Table(rows, json.loads(self._made.units(name)))
        return {"notes": self._notes} | values

    def to_dict(self) -> dict[str, Any]:
        """Just what the command prints with --json."""
        values: dict[str, Any] = json.loads(self._json)
        return values

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._parts:
            return self._parts[name]
        if name in self._values:
            return self._values[name]
        raise AttributeError(f"the result of {self._command} has no {name}, only {', '.join(self._names())}")

    def _names(self) -> list[str]:
        return list(self._values | self._parts)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._names()]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_json": self._json, "_values": self._values, "_made": None}

    def __repr__(self) -> str:
        def brief(value: Any) -> str:
            if isinstance(value, np.ndarray):
                return f"<array {value.shape}>"
            text = f"{value:.6g}" if isinstance(value, float) else repr(value)
            return text if len(text) <= 100 else text[:99] + "…"

        lines = (f"  {name}: {brief(getattr(self, name))}" for name in self._names() if name != "notes")
        return "\n".join([f"<molvolt.Result of {self._command}>", *lines])


class Readings(Result):
    """What probe gives. It unpacks as `potential, field`.

    These are (P,) and (P, 3) for P probes, and (F, P) and (F, P, 3) for several frames.
    """

    potential: NDArray[np.float64]
    field: NDArray[np.float64]

    def __iter__(self) -> Iterator[NDArray[np.float64]]:
        return iter((self.potential, self.field))

    def __len__(self) -> int:
        return 2

    def __getitem__(self, index: int) -> NDArray[np.float64]:
        return (self.potential, self.field)[index]


class Picture:
    """A PNG image, which a notebook shows."""

    def __init__(self, png: bytes) -> None:
        self.png = png

    def _repr_png_(self) -> bytes:
        return self.png


class View:
    """A web page with the turning molecule, which a notebook shows. It needs no network."""

    def __init__(self, page: str) -> None:
        self.html = page

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 500px; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'
