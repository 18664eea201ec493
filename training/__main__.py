"""`python -m training` with `discovery`, `learning` or `names` refits those judges and prints their scores."""

import os
import sys
from importlib import import_module

if sys.argv[1:2] not in (["discovery"], ["learning"], ["names"]):
    sys.exit(__doc__)
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # sums then come out the same on any number of cores
import_module(f"training.{sys.argv.pop(1)}").main()
