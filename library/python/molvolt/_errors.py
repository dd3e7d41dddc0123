"""The exceptions that molvolt raises, and the warning that its notes are."""

import sys
import warnings
from types import FrameType


class Error(Exception):
    """Any failure of molvolt's. Its text names the cause."""


class InputError(Error, ValueError):
    """A file or an array that cannot be used."""


class UsageError(InputError):
    """A keyword's value that makes no sense, whatever the input."""


class UnknownKeyword(UsageError, TypeError):
    """A keyword that the call does not take."""


class DeviceError(Error):
    """The GPU has failed, and takes no more work from this process. backend="cpu" does without it."""


class OutOfMemory(Error, MemoryError):
    """The work does not fit. A larger spacing takes less."""


class NoOpenGL(Error):
    """There is no driver to draw a picture with. A web page needs none."""


class Note(UserWarning):
    """What you should know of how a result came about, such as atoms that were left out."""


for _kind in (Error, InputError, UsageError, UnknownKeyword, DeviceError, OutOfMemory, NoOpenGL, Note):
    _kind.__module__ = "molvolt"  # for tracebacks


def note(text: str) -> None:
    """Warns, at the line of the user's own that led here."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(text, Note, stacklevel=level)
