"""Reads and changes what a program or a library links to, with patchelf and nm."""

import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

CXX_RUNTIME = "libstdc++.so.6"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def needs_of(binary: Path) -> list[str]:
    return output_of("patchelf", "--print-needed", binary).split()


def symbols_of(binary: Path, which: str) -> set[str]:
    return set(output_of("nm", "-D", "--format=just-symbols", "--without-symbol-versions", which, binary).split())


def set_search_path(binary: Path, path: str) -> None:
    output_of("patchelf", "--force-rpath", "--set-rpath", path, binary)


def rename_symbols(binary: Path, new_names: Mapping[str, str]) -> None:
    with tempfile.NamedTemporaryFile("w") as names:
        print(*(f"{old} {new}" for old, new in new_names.items()), sep="\n", file=names, flush=True)
        output_of("patchelf", "--rename-dynamic-symbols", names.name, binary)


def make_cxx_private(own: Sequence[Path], libraries: Sequence[Path]) -> None:
    """Gives the C++ libraries, and every C++ symbol, names that nothing else in a process has.

    Python has often loaded the system's older C++ runtime by the time that it imports molvolt, and perhaps another
    RDKit. New names for the files alone would not do: the loader shares some symbols among all libraries, such as the
    numbers of a locale's facets, and two runtimes that share those crash.
    """
    private = [one for one in libraries if one.name == CXX_RUNTIME or CXX_RUNTIME in needs_of(one)]
    defined = {binary: symbols_of(binary, "--defined-only") for binary in [*own, *private]}
    symbols = {name for names in defined.values() for name in names if name.startswith("_Z")}
    symbols |= {name for one in private if one.name == CXX_RUNTIME for name in defined[one] if name.startswith("_")}
    new_names = {library.name: library.name.replace("lib", "libmolvolt_", 1) for library in private}
    for binary, names in defined.items():
        used = symbols & (names | symbols_of(binary, "--undefined-only"))
        rename_symbols(binary, {name: "molvolt" + name for name in used})
        changes = [
            word
            for need in needs_of(binary)
            if need in new_names
            for word in ("--replace-needed", need, new_names[need])
        ]
        if changes:
            output_of("patchelf", *changes, binary)
    for library in private:
        output_of("patchelf", "--set-soname", new_names[library.name], library)
        library.rename(library.with_name(new_names[library.name]))
