"""Writes the generated Keccak sources: generate_keccak.py [ROOT], by default in place."""

import sys
from pathlib import Path

import keccak_constants
import keccak_m4
import masked_keccak_m4

ROOT = Path(__file__).resolve().parent.parent
GENERATORS = {
    "src/keccak_tables.h": keccak_constants.generate,
    "src/keccak_m4.S": keccak_m4.generate,
    "src/gadgets/masked_keccak_tables.h": keccak_constants.generate_for_gadgets,
    "src/gadgets/masked_keccak_m4.S": masked_keccak_m4.generate,
}

if __name__ == "__main__":
    root = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT
    for name, generate in GENERATORS.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(generate())
