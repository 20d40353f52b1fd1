"""Lays out a signed image as the bootloader example expects it.

python make_slot.py IMAGE_FILE SIGNATURE_FILE SLOT_FILE
"""

import sys
from pathlib import Path

if len(sys.argv) != 4:
    sys.exit(__doc__)
image, signature = (Path(name).read_bytes() for name in sys.argv[1:3])
Path(sys.argv[3]).write_bytes(len(image).to_bytes(4, "little") + signature + image)
