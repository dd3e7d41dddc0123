"""From whatever array a user holds to the doubles that the engine takes."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import InputError

Doubles = NDArray[np.float64]

DLPACK_CPU, DLPACK_CUDA = 1, 2
_DEFAULT_CUDA_STREAM = 1


class SupportsDLPack(Protocol):
    def __dlpack_device__(self) -> Any: ...


AnyArray = ArrayLike | SupportsDLPack


def doubles(values: Any, name: str, unit: str | None = None) -> Doubles:
    """A copy on the host. A quantity of OpenMM's or pint's is converted to the unit."""
    try:
        if hasattr(values, "value_in_unit"):
            import openmm.unit

            values = values.value_in_unit(getattr(openmm.unit, unit or "dimensionless"))
        elif hasattr(values, "m_as"):
            values = values.m_as(unit or "dimensionless")
        elif hasattr(values, "detach"):  # PyTorch gives no numbers of a tensor that has a gradient
            values = values.detach()
        if hasattr(values, "__dlpack_device__") and values.__dlpack_device__()[0] == DLPACK_CUDA:
            values = _core.copy_to_host(values.__dlpack__(stream=_DEFAULT_CUDA_STREAM))
        if np.iscomplexobj(values) or np.ma.is_masked(values):
            raise ValueError("some are complex or masked")
        return np.array(np.asarray(values), dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: these are no array of numbers: {error}") from None


def lengths(values: Any, name: str) -> Doubles:
    return doubles(values, name, "angstrom")


def triple(values: Any, name: str) -> Sequence[float]:
    """One number stands for three."""
    numbers = lengths(values, name)
    if numbers.shape not in ((), (3,)):
        raise InputError(f"{name}: the shape is {numbers.shape}, and must be (3,)")
    return [float(number) for number in np.broadcast_to(numbers, 3)]


def periodic_box(values: Any) -> Sequence[float]:
    """Three lengths, with or without three angles. None gives zeros, which stand for no box."""
    numbers = np.zeros(6) if values is None else lengths(values, "the box")
    if numbers.shape not in ((3,), (6,)) or not np.isfinite(numbers).all():
        raise InputError("the box must be three lengths in Å, or those and three angles in degrees")
    return [*map(float, numbers), 90.0, 90.0, 90.0][:6]
