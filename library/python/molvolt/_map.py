"""Maps of the potential, as arrays for other packages and as fields for commands."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import DLPACK_CPU, DLPACK_CUDA, AnyArray, Doubles, doubles, triple
from ._errors import InputError, note
from ._field import Field
from ._options import COMMANDS, FilePath
from ._results import Result

if TYPE_CHECKING:
    from ._molecule import Molecule

_MAP_DEFAULTS = {option["keywords"][0]: option["default"] for option in COMMANDS["map"]["options"]}


class Map(Field):
    """The potential on a grid. Its other attributes are the keys of the command's JSON, such as `seconds`.

    One that a GPU has made stays there until `values` is read. torch.from_dlpack and cupy.from_dlpack share it.
    """

    _molecule: Molecule | None = None  # that it is of
    _result_of_map: Result | None = None

    def __init__(
        self,
        values: AnyArray,
        origin: AnyArray,
        spacing: AnyArray,
        units: str = _MAP_DEFAULTS["units"],
        temperature: float = _MAP_DEFAULTS["map_temperature"],
    ) -> None:
        """Make a map of (nx, ny, nz) values. The origin is its first point, and the spacing one length or three."""
        self._grid = _core.GridMap(
            doubles(values, "the values"),
            triple(origin, "the origin"),
            triple(spacing, "the spacing"),
            units,
            temperature,
            "",
            None,
        )

    @classmethod
    def _of(cls, grid: _core.GridMap, molecule: Molecule | None) -> Map:
        made = cls.__new__(cls)
        made._grid, made._molecule = grid, molecule
        return made

    def _with_grid(self, values: Doubles, description: str) -> _core.GridMap:
        grid, atoms = self._grid, None if self._molecule is None else self._molecule._opened()
        return _core.GridMap(values, grid.origin(), grid.spacing(), self.units, self.temperature, description, atoms)

    def __getstate__(self) -> tuple[Any, ...]:
        header = self._grid.origin(), self._grid.spacing(), self.units, self.temperature, self._grid.description()
        return self.values, header, self._molecule, self._result_of_map

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        values, (origin, spacing, units, temperature, description), self._molecule, self._result_of_map = state
        self._grid = _core.GridMap(
            doubles(values, "the values"), origin, spacing, units, temperature, description, None
        )

    def _opened(self) -> _core.Entry:
        return self._grid.alone() if self._molecule is None else self._molecule._opened().with_map(self._grid)

    def _as_compared(self) -> _core.GridMap:
        return self._grid

    def _defaults(self) -> dict[str, Any]:
        own = {"units": self.units, "map_temperature": self.temperature}
        return {name: value for name, value in own.items() if value != _MAP_DEFAULTS[name]}

    @property
    def values(self) -> NDArray[np.float32]:
        """(nx, ny, nz), in `units`. It is a read-only view; with_values makes a map of others."""
        return self._grid.values()

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._grid.shape())

    @property
    def origin(self) -> Doubles:
        """(3,): where values[0, 0, 0] lies, in Å."""
        return np.array(self._grid.origin())

    @property
    def spacing(self) -> Doubles:
        """(3,), in Å."""
        return np.array(self._grid.spacing())

    @property
    def units(self) -> str:
        return self._grid.units()

    @property
    def temperature(self) -> float:
        """In K, for kT/e."""
        return self._grid.temperature()

    def to_dict(self) -> dict[str, Any]:
        """What the command prints with --json, less what is about its file."""
        if self._result_of_map is not None:
            return self._result_of_map.to_dict()
        return {
            "shape": list(self.shape),
            "origin": self._grid.origin(),
            "spacing": self._grid.spacing(),
            "units": self.units,
        }

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or self._result_of_map is None:
            raise AttributeError(f"the map has no {name}")
        return getattr(self._result_of_map, name)

    def with_values(self, values: AnyArray) -> Map:
        """A map of these values, on the same grid and in the same units."""
        numbers = doubles(values, "the values")
        if numbers.shape != self.shape:
            raise InputError(f"the values: the shape is {numbers.shape}, and must be {self.shape}")
        return Map._of(self._with_grid(numbers, ""), self._molecule)

    def save(self, path: FilePath) -> None:
        """Write it as .dx, .cube or .mrc. A failure leaves any older file whole."""
        grid = self._grid
        if ".cub" in Path(path).name.lower():  # which lists the atoms, and an unpickled grid has none
            grid = self._with_grid(doubles(self.values, "the values"), grid.description())
        if words := grid.save(path):
            note(words)

    def to_grid(self) -> Any:
        """A copy, as a Grid of GridDataFormats."""
        import gridData

        return gridData.Grid(np.array(self.values), origin=self.origin, delta=self.spacing)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype=dtype) if copy else np.asarray(self.values, dtype=dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return (DLPACK_CPU, 0) if self._grid.gpu() < 0 else (DLPACK_CUDA, self._grid.gpu())

    def __dlpack__(self, *, stream: Any = None, **wishes: Any) -> Any:
        """The values are finished, so no stream need wait for them."""
        on_host = tuple(wishes.get("dl_device") or ()) == (DLPACK_CPU, 0)
        return self._grid.dlpack(on_host).__dlpack__(**wishes)

    def __repr__(self) -> str:
        size = f"{' × '.join(map(str, self.shape))} points in {self.units}"
        return f"<molvolt.Map: {'; '.join(filter(None, [size, self._grid.description()]))}>"

    def _repr_html_(self) -> str | None:
        return self._shown(show="isosurface" if self._molecule is None else "isosurface,atoms")
