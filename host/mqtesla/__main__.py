"""`python -m mqtesla`."""

import sys

from mqtesla.cli import main

sys.exit(main())
