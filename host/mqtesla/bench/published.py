"""The code of Gerard and Rossi's paper (eprint 2019/606), as we measured it.

github.com/fragerar/Masked_qTESLA at 54937f1, gcc 12.2 -O3, instructions on QEMU's mps2-an386.
"""

# `expected` instructions of one signature at orders 0 to 5.
SIGNING = {
    "I-pow2": (8.77e6, 18.76e6, 65.5e6, 101.5e6, 189.7e6, 268.6e6),
    "III-pow2": (15.15e6, 32.13e6, 96.6e6, 148.8e6, 269.0e6, 370.5e6),
}

# Instructions for one coefficient of I-pow2 at orders 1 to 5.
GADGET_SET = "I-pow2"
GADGETS = {
    "SecAnd": (34, 72, 146, 316, 419),
    "SecAdd": (118, 1064, 2027, 4000, 5842),
    "SecArithBoolModq": (196, 3157, 4316, 10367, 14027),
    "SecBoolArith": (31, 121, 389, 969, 2203),
    "RG": (260, 1360, 2694, 5354, 8891),
    "MaskedRound": (481, 5365, 8500, 18549, 26119),
    "MaskedRS": (515, 5446, 8640, 18773, 26467),
    "MaskedWR": (887, 7848, 13181, 27609, 39355),
}


def signing_instructions(set_name: str, order: int) -> float | None:
    return dict(enumerate(SIGNING.get(set_name, ()))).get(order)


def gadget_instructions(set_name: str, order: int, gadget: str) -> int | None:
    known = GADGETS.get(gadget, ()) if set_name == GADGET_SET else ()
    return dict(enumerate(known, start=1)).get(order)
