"""lay_out.py KIND FOLDER ENVIRONMENT: completes what `cmake --install` has put in FOLDER, with libraries and licences.

archive  gets the libraries that it links, so that it can be moved anywhere.
whole    gets cuFFT and NVRTC too.
conda    gets a recipe beside FOLDER, which depends on the libraries' packages instead.
wheel    gets the libraries under private names, and has all of it moved into the package, FOLDER/python/molvolt.
"""

import json
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from binaries import make_cxx_private, needs_of, output_of, rename_symbols, set_search_path, symbols_of

# Their code or data is in molvolt's own files.
BUILT_IN = ["cli11", "nlohmann_json", "glm", "gemmi", "cuda-cudart-static", "cuda-cccl", "font-ttf-ubuntu"]
BUILT_IN += ["font-ttf-dejavu-sans-mono"]
BUILT_INTO_MODULE = ["nanobind"]
# Where pip puts NVIDIA's packages of cuFFT and NVRTC, from a folder of the wheel.
NVIDIA_WHEELS = "$ORIGIN/../../nvidia/cu13/lib"
# Loaded by name. Dear ImGui needs the first where there is EGL and no libGL.
LOADED = ["libOpenGL.so.0"]
OPTIONAL_LIBRARIES = Path(__file__).parents[1] / "compute/platform/optional_libraries.hpp"
# libcurl is left to the system, whose own build knows where its certificates are.
LOADED_FOR_CUDA = re.findall(r'"(lib(?!curl)\w+\.so\.\d+)"', OPTIONAL_LIBRARIES.read_text())
LOADED_FOR_CUDA += ["libnvrtc-builtins.so.13.0"]
# conda-forge's Dear ImGui links these, for back ends that molvolt does not use.
UNUSED_BY_IMGUI = ["libSDL2-2.0.so.0", "libvulkan.so.1", "libGL.so.1"]
# Their packages hold only the GCC Runtime Library Exception, which adds to the GPL and does not stand alone.
UNDER_THE_GPL = {"libgcc", "libstdcxx", "libgomp"}
# conda-forge's package has only chemfiles' own licence. tools/fetch-chemfiles-notices renews this file.
NOTICES_WITHIN_CHEMFILES = Path(__file__).parents[1] / "packaging/chemfiles-third-party.txt"
# Their later versions keep the interface.
STABLE = {"libgcc", "libstdcxx", "libzlib", "zlib-ng", "libegl", "libopengl", "libpng"}


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    licence_files: tuple[Path, ...]


class Environment:
    def __init__(self, prefix: Path) -> None:
        self.lib = prefix / "lib"
        self.packages: dict[str, Package] = {}
        self.owners: dict[Path, Package] = {}
        for path in prefix.glob("conda-meta/*.json"):
            record = json.loads(path.read_text())
            texts = [
                file for file in Path(record["extracted_package_dir"], "info/licenses").rglob("*") if file.is_file()
            ]
            texts += [prefix / file for file in record["files"] if file.startswith("share/licenses/")]
            package = Package(record["name"], record["version"], record.get("license", ""), tuple(texts))
            self.packages[package.name] = package
            self.owners.update({prefix / file: package for file in record["files"]})

    def has(self, library: str) -> bool:
        return (self.lib / library).exists()

    def owner_of(self, library: str) -> Package:
        return self.owners[self.lib / library]


def cut_unused_imports(imgui: Path, environment: Environment) -> None:
    """The library binds all its imports as it loads, so those that are never called are pointed at abort."""
    offered = set().union(*(symbols_of(environment.lib / name, "--defined-only") for name in UNUSED_BY_IMGUI))
    rename_symbols(imgui, dict.fromkeys(symbols_of(imgui, "--undefined-only") & offered, "abort"))
    for name in UNUSED_BY_IMGUI:
        output_of("patchelf", "--remove-needed", name, imgui)


def copy_libraries(names: list[str], folder: Path, environment: Environment) -> None:
    folder.mkdir(exist_ok=True)
    for name in names:
        copy = folder / name
        if copy.exists():
            continue
        shutil.copyfile(environment.lib / name, copy)
        if name not in LOADED_FOR_CUDA:  # NVIDIA's licence lets those be passed on unchanged
            output_of("strip", "--strip-unneeded", copy)
            if name == "libimgui.so":
                cut_unused_imports(copy, environment)
            set_search_path(copy, "$ORIGIN")
        copy_libraries(list(filter(environment.has, needs_of(copy))), folder, environment)


def notices_within_gemmi(environment: Environment) -> str:
    """Its package has only its own licence. Those of the code that it carries stand at the top of their files."""
    folder = environment.lib.parent / "include/gemmi/third_party"
    names = ["pocketfft_hdronly.h", "fast_float.h", "half.hpp", "tao/LICENSE"]
    return "\n".join(f"{name}\n\n" + re.split(r"^#", (folder / name).read_text(), flags=re.M)[0] for name in names)


def add_gpl_and_source(package: Package, folder: Path, environment: Environment) -> None:
    gpl = next(file for file in environment.packages["ccache"].licence_files if file.name == "GPL-3.0.txt")
    shutil.copyfile(gpl, folder / "GPL-3.0.txt")
    (folder / "SOURCE.txt").write_text(
        f"This is a library of GCC {package.version}, as conda-forge builds it. Its symbols were stripped and its\n"
        "search path was set. In a wheel, it and its symbols have other names. Its code is unchanged.\n\n"
        f"Its source: https://ftp.gnu.org/gnu/gcc/gcc-{package.version}/\n"
        "The scripts and patches of the build: https://github.com/conda-forge/ctng-compilers-feedstock\n\n"
        "For three years from the day on which you got this archive, molvolt's authors will send a copy of both to\n"
        "anyone who asks on the project's issue tracker, at no charge.\n"
    )


def write_licences(packages: set[Package], folder: Path, environment: Environment) -> None:
    rows = ["# Other people's work in molvolt", "", "| Package | Version | Licence |", "|---|---|---|"]
    for package in sorted(packages, key=lambda package: package.name):
        if not package.licence_files:
            sys.exit(f"the licence of {package.name} is not in the installer's cache; remove the environment and retry")
        (folder / package.name).mkdir(parents=True)
        for number, file in enumerate(package.licence_files):
            shutil.copyfile(file, folder / package.name / f"{number + 1}-{file.name}")
        if package.name in UNDER_THE_GPL:
            add_gpl_and_source(package, folder / package.name, environment)
        if package.name == "chemfiles-lib":
            shutil.copyfile(NOTICES_WITHIN_CHEMFILES, folder / package.name / "third-party.txt")
        rows.append(f"| [{package.name}]({package.name}) | {package.version} | {package.licence} |")
    rows += ["", "Each is conda-forge's build, and its recipe there names its source."]
    (folder / "README.md").write_text("\n".join(rows) + "\n")


def write_recipe(folder: Path, packages: set[Package]) -> None:
    def pinned(package: Package) -> str:
        return (
            f"{package.name} >={package.version}" if package.name in STABLE else f"{package.name} {package.version}.*"
        )

    versions = (folder / "lib/cmake/molvolt/molvoltConfigVersion.cmake").read_text()
    recipe = {
        "package": {"name": "molvolt", "version": re.findall(r'PACKAGE_VERSION "([\d.]+)"', versions)[0]},
        "source": {"path": folder.name},
        "build": {
            "script": 'cp -RP bin include lib share "$PREFIX" && cp -R python/molvolt "$SP_DIR"',
            "dynamic_linking": {"binary_relocation": False},
            "python": {"version_independent": True},
        },
        "requirements": {
            "host": ["python 3.11.*"],
            "ignore_run_exports": {"from_package": ["python"]},
            "run": [
                *sorted(map(pinned, packages)),
                "__glibc >=2.28",
                "cuda-version 13.*",
                "libcufft",
                "cuda-nvrtc",
                "libcurl",
                "python >=3.11",
                "python-gil",
                "numpy >=1.24",
            ],
        },
        "about": {"summary": "See a molecule's electric field, live", "license": "MIT"},
    }
    (folder.parent / "recipe.yaml").write_text(json.dumps(recipe, indent=1))  # JSON is YAML


def move_into_package(folder: Path) -> None:
    """A wheel holds no links, and no headers or manual."""
    package = folder / "python/molvolt"
    library = folder / "lib/libmolvolt.so"
    (package / "lib").mkdir()
    library.resolve().rename(package / "lib" / library.resolve().name)
    (folder / "lib/molvolt").rename(package / "lib/molvolt")
    (folder / "bin").rename(package / "bin")
    (folder / "share/doc/molvolt/licences").rename(package / "licences")


def main(kind: str, folder: Path, environment: Environment) -> None:
    binaries = [folder / "bin/molvolt", (folder / "lib/libmolvolt.so").resolve()]
    modules = sorted(folder.glob("lib/molvolt/libmolvolt-*.so"))
    for_python = sorted(folder.glob("python/molvolt/*.so"))
    names = [name for binary in binaries + modules for name in needs_of(binary) if environment.has(name)] + LOADED
    packages = {environment.packages[name] for name in BUILT_IN + (BUILT_INTO_MODULE if for_python else [])}
    for binary in binaries:
        carried = "$ORIGIN/../lib/molvolt" + (f":{NVIDIA_WHEELS}" if kind == "wheel" else "")
        set_search_path(binary, "$ORIGIN/../lib" if kind == "conda" else carried)
    for module in modules:
        set_search_path(module, "$ORIGIN/.." if kind == "conda" else "$ORIGIN")
    for module in for_python:
        set_search_path(module, "$ORIGIN/../../.." if kind == "conda" else "$ORIGIN/lib:$ORIGIN/lib/molvolt")
    copies: list[Path] = []
    if kind == "conda":
        write_recipe(folder, set(map(environment.owner_of, names)))
    else:
        copy_libraries(names + (LOADED_FOR_CUDA if kind == "whole" else []), folder / "lib/molvolt", environment)
        copies = sorted(set((folder / "lib/molvolt").iterdir()) - set(modules))
        packages |= {environment.owner_of(copy.name) for copy in copies}
    write_licences(packages, folder / "share/doc/molvolt/licences", environment)
    (folder / "share/doc/molvolt/licences/gemmi/third-party.txt").write_text(notices_within_gemmi(environment))
    if kind == "wheel":
        make_cxx_private(binaries + modules + for_python, copies)
        move_into_package(folder)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Environment(Path(sys.argv[3])))
