"""`python -m specbound`."""

import sys

from specbound.cli import main

sys.exit(main())
