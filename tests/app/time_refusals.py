"""Times the refusals of hardening_test.py, under the same cap on memory. MOLVOLT names the binary."""

import tempfile
import time
from pathlib import Path

from commands_test import PAIR
from hardening_test import past_the_limits, run_capped

with tempfile.TemporaryDirectory() as folder:
    Path(folder, "pair.pqr").write_text(PAIR)
    for words, _ in past_the_limits(Path(folder)):
        start = time.monotonic()
        message = run_capped(folder, words).stderr.splitlines()[-1]
        print(f"{time.monotonic() - start:.2f} s  {message[:140]}")
