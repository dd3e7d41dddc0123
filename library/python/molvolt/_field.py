"""What molecules and maps share."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from . import _core
from ._arrays import AnyArray, Doubles, lengths
from ._calls import call
from ._errors import Error, UsageError
from ._options import FilePath, checked, documented
from ._results import Picture, Readings, Result, View

if TYPE_CHECKING:
    from . import _keywords as k


class Field:
    """The commands that need only a field, which a molecule and a map both have."""

    def _opened(self) -> _core.Entry:
        raise NotImplementedError

    def _as_compared(self) -> _core.Entry | _core.GridMap:
        return self._opened()

    def _defaults(self) -> dict[str, Any]:
        return {}

    def _run(
        self, command: str, keywords: Mapping[str, Any], points: Doubles | None = None, warns: bool = True
    ) -> tuple[_core.Result, list[str]]:
        given = self._defaults() | dict(keywords)
        entry = self._opened()
        if isinstance(other := given.get("with_"), Field):
            entry = entry.compared_with(other._as_compared())
            del given["with_"]
        arguments = checked(command, given)
        if points is not None:
            return call(lambda engine: engine.probe(entry, points, arguments))
        return call(lambda engine: engine.run(command, entry, arguments), warns)

    def _result(self, command: str, keywords: Mapping[str, Any]) -> Result:
        return Result(command, *self._run(command, keywords))

    def _rendered(self, name: str, keywords: Mapping[str, Any], warns: bool = True) -> bytes:
        if keywords.get("frames") is not None or "output" in keywords:
            raise UsageError("a film or a file is for render, with the file's name")
        with tempfile.TemporaryDirectory() as folder:
            self._run("render", {**keywords, "output": Path(folder, name)}, warns=warns)
            return Path(folder, name).read_bytes()

    def _shown(self, **keywords: Any) -> str | None:
        """What a notebook shows. With None it shows the text."""
        try:
            return View(self._rendered("view.html", keywords, warns=False).decode())._repr_html_()
        except Error:
            return None

    @documented("probe")
    def probe(self, points: AnyArray | FilePath | None = None, **keywords: Unpack[k.ProbeKeywords]) -> Readings:
        """Give the potential and the field at points, atoms or bonds, in every frame.

        The points are (P, 3) in Å, or a file of them. The result unpacks as `potential, field`. With shares=True it
        has each residue's share too.
        """
        if points is None or isinstance(points, str | os.PathLike):
            return Readings("probe", *self._run("probe", {**keywords, "points": points}))
        return Readings("probe", *self._run("probe", keywords, np.atleast_2d(lengths(points, "the points"))))

    @documented("surface")
    def surface(self, **keywords: Unpack[k.SurfaceKeywords]) -> Result:
        """Give the molecular surface's area, patches and potential by residue.

        The result has the mesh too: vertices, normals and triangles, and each vertex's potential and atom.
        """
        return self._result("surface", keywords)

    @documented("lines")
    def lines(self, **keywords: Unpack[k.LinesKeywords]) -> Result:
        return self._result("lines", keywords)

    @documented("histogram")
    def histogram(self, **keywords: Unpack[k.HistogramKeywords]) -> Result:
        return self._result("histogram", keywords)

    @documented("render")
    def render(self, output: FilePath, **keywords: Unpack[k.RenderKeywords]) -> Result:
        """Write a picture (.png), a film (.mp4), a web page (.html), a script for PyMOL (.pml) or ChimeraX (.cxc),
        meshes (.glb, .ply) or a scene (.molvolt)."""
        return self._result("render", {**keywords, "output": output})

    @documented("render", without=("output", "frames", "play", "spin", "fps"))
    def picture(self, **keywords: Unpack[k.RenderKeywords]) -> Picture:
        """Draw a picture for a notebook to show."""
        return Picture(self._rendered("picture.png", keywords))

    @documented("render", without=("output", "frames", "play", "spin", "fps"))
    def view(self, **keywords: Unpack[k.RenderKeywords]) -> View:
        """Make a view that a notebook shows, and that turns with the mouse. It needs no OpenGL driver."""
        return View(self._rendered("view.html", keywords).decode())
