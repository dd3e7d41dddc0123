"""The molvolt command of a wheel, which also runs as python -m molvolt."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    """This process becomes the program that the wheel carries, or else the one on the PATH."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    carried = Path(__file__).parent / "bin/molvolt"
    os.execvp(carried if carried.exists() else "molvolt", ["molvolt", *sys.argv[1:]])


if __name__ == "__main__":
    main()
