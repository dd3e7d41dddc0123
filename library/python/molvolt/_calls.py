"""The process's one engine, and how a call to it is made.

Each call runs on a thread of its own. The caller's thread waits, and so is free to show progress, to warn of notes as
they come, and to hear Ctrl-C.
"""

import atexit
import os
import sys
import threading
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from . import _core
from ._errors import note

T = TypeVar("T")
ShowProgress = Callable[[str, float], None]

_POLL_SECONDS = 0.1
_QUIET_SECONDS = 1.0  # a shorter call shows no progress

_engine: _core.Engine | None = None
_turn = threading.Lock()  # one call at a time has the engine
_show_progress: ShowProgress | bool = True


def set_progress(show: ShowProgress | bool) -> None:
    """Say how long calls show their progress.

    True, the default, gives a line on standard error in a terminal or a notebook, and False gives nothing. A function
    is called with the activity and with how much of it is done, from 0 to 1.
    """
    global _show_progress
    _show_progress = show


def close() -> None:
    """Free the devices, and the memory of the last solution. The next call opens them again."""
    global _engine
    with _turn:
        _engine = None


def _start_afresh_after_fork() -> None:
    """The child has none of the engine's threads, so it can neither use it nor free it."""
    global _engine, _turn
    if _engine is not None:
        _core.keep_for_ever(_engine)
    _engine, _turn = None, threading.Lock()


os.register_at_fork(after_in_child=_start_afresh_after_fork)
atexit.register(close)


class _Call(Generic[T]):
    """One piece of work for the engine, with what it has told so far."""

    def __init__(self, work: Callable[[_core.Engine], T], warns: bool) -> None:
        self._work = work
        self._warns = warns
        self.notes: list[str] = []
        self._told = 0
        self._progress: tuple[str, float] | None = None
        self._line = ""
        self._goes_on = True
        self._done = threading.Event()
        self._results: list[T] = []
        self._error: BaseException | None = None

    def _hear_progress(self, activity: str, done: float) -> bool:
        self._progress = activity, done
        return self._goes_on

    def _run(self) -> None:
        global _engine
        try:
            with _turn:
                _engine = _engine or _core.Engine()
                _engine.on_note(self.notes.append)
                _engine.on_progress(self._hear_progress)
                try:
                    if self._goes_on:
                        self._results.append(self._work(_engine))
                finally:
                    _engine.on_progress(lambda activity, done: True)  # so that the engine does not keep the result
        except BaseException as error:
            self._error = error
        finally:
            self._done.set()

    def _tell_notes(self) -> None:
        while self._warns and self._told < len(self.notes):
            self._told += 1
            note(self.notes[self._told - 1])

    def _write_line(self, line: str) -> None:
        if line != self._line:
            print(f"\r{line:{len(self._line)}}", end="" if line else "\r", file=sys.stderr, flush=True)
        self._line = line

    def _show(self, seconds: float) -> None:
        if self._progress is None:
            return
        activity, done = self._progress
        if callable(_show_progress):
            _show_progress(activity, done)
        elif _show_progress and seconds > _QUIET_SECONDS and (sys.stderr.isatty() or "ipykernel" in sys.modules):
            self._write_line(f"molvolt: {activity} {done:.0%}")

    def wait(self) -> T:
        start = time.monotonic()
        thread = threading.Thread(target=self._run, name="molvolt")
        try:
            thread.start()
            while not self._done.wait(_POLL_SECONDS):
                self._tell_notes()
                self._show(time.monotonic() - start)
        except BaseException as interruption:
            # The engine stops at its next report, and leaves its files whole. A second Ctrl-C does not wait for that.
            self._goes_on = False
            if thread.is_alive():
                self._done.wait()
            if self._error is not None:
                interruption.add_note(f"molvolt: {self._error}")
            raise
        finally:
            self._write_line("")
        thread.join()
        self._tell_notes()
        if self._error is not None:
            raise self._error.with_traceback(None) if type(self._error).__module__ == "molvolt" else self._error
        return self._results.pop()


def call(work: Callable[[_core.Engine], T], warns: bool = True) -> tuple[T, list[str]]:
    """Returns what the work does, and its notes."""
    running = _Call(work, warns)
    return running.wait(), running.notes
