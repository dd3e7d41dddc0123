"""lay_out.py KIND FOLDER ENVIRONMENT: completes what `cmake --install` has put in FOLDER, with libraries and licences.

archive  gets the libraries that it links, so that it can be moved anywhere.
whole    gets cuFFT and NVRTC too.
conda    gets a recipe beside FOLDER, which depends on the libraries' packages instead.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

# Their code or data is in molvolt's own files.
BUILT_IN = ["cli11", "nlohmann_json", "glm", "gemmi", "cuda-cudart-static", "cuda-cccl", "font-ttf-ubuntu"]
BUILT_IN += ["font-ttf-dejavu-sans-mono"]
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


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def needs_of(binary: Path) -> list[str]:
    return output_of("patchelf", "--print-needed", binary).split()


def symbols_of(binary: Path, which: str) -> set[str]:
    return set(output_of("nm", "-D", "--format=just-symbols", "--without-symbol-versions", which, binary).split())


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
    with tempfile.NamedTemporaryFile("w") as names:
        print(*(f"{name} abort" for name in symbols_of(imgui, "--undefined-only") & offered), sep="\n", file=names)
        names.flush()
        output_of("patchelf", "--rename-dynamic-symbols", names.name, imgui)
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


def set_search_path(binary: Path, path: str) -> None:
    output_of("patchelf", "--force-rpath", "--set-rpath", path, binary)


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
        "search path was set; its code is unchanged.\n\n"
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
        "build": {"script": 'cp -RP bin include lib share "$PREFIX"', "dynamic_linking": {"binary_relocation": False}},
        "requirements": {
            "run": [
                *sorted(map(pinned, packages)),
                "__glibc >=2.28",
                "cuda-version 13.*",
                "libcufft",
                "cuda-nvrtc",
                "libcurl",
            ]
        },
        "about": {"summary": "See a molecule's electric field, live", "license": "MIT"},
    }
    (folder.parent / "recipe.yaml").write_text(json.dumps(recipe, indent=1))  # JSON is YAML


def main(kind: str, folder: Path, environment: Environment) -> None:
    binaries = [folder / "bin/molvolt", (folder / "lib/libmolvolt.so").resolve()]
    modules = sorted(folder.glob("lib/molvolt/libmolvolt-*.so"))
    names = [name for binary in binaries + modules for name in needs_of(binary) if environment.has(name)] + LOADED
    packages = {environment.packages[name] for name in BUILT_IN}
    for binary in binaries:
        set_search_path(binary, "$ORIGIN/../lib" if kind == "conda" else "$ORIGIN/../lib/molvolt")
    for module in modules:
        set_search_path(module, "$ORIGIN/.." if kind == "conda" else "$ORIGIN")
    if kind == "conda":
        write_recipe(folder, set(map(environment.owner_of, names)))
    else:
        copy_libraries(names + (LOADED_FOR_CUDA if kind == "whole" else []), folder / "lib/molvolt", environment)
        packages |= {environment.owner_of(copy.name) for copy in set((folder / "lib/molvolt").iterdir()) - set(modules)}
    write_licences(packages, folder / "share/doc/molvolt/licences", environment)
    (folder / "share/doc/molvolt/licences/gemmi/third-party.txt").write_text(notices_within_gemmi(environment))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Environment(Path(sys.argv[3])))
