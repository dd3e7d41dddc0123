"""Installs conda-forge's micromamba in the folder named on the command line."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def fetch(prefix: str) -> None:
    packages = await solve(["conda-forge"], ["micromamba"], virtual_packages=VirtualPackage.detect())
    await install(packages, target_prefix=prefix)


if __name__ == "__main__":
    asyncio.run(fetch(sys.argv[1]))
