"""Searches a virtual board's RAM for any 16 bytes of a key's secrets, in many encodings."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mqtesla.sim.link import MachineLink

WINDOW = 16
SLICE_INSTRUCTIONS = 20_000
LANES = {"our": [8 * (c & 3) + (c >> 2) for c in range(32)], "natural": list(range(32))}
_FILTER_BITS = 24
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def seed_encodings(seed):
    """Yields (name, bytes, the step between windows)."""
    yield "bytes", seed, 1
    bits = np.unpackbits(np.frombuffer(seed, np.uint8), bitorder="little").reshape(-1, 32, 2)
    yield "Keccak lanes", np.packbits(bits.transpose(0, 2, 1), bitorder="little").tobytes(), 4


def polynomial_encodings(coefficients, parameters):
    values, width = np.array(coefficients), parameters.s_bits
    bits = (values[:, None] >> np.arange(width) & 1).astype(np.uint8)
    yield "packed", np.packbits(bits, bitorder="little").tobytes(), 1
    for size in (1, 2, 4):
        yield f"{8 * size}-bit", values.astype(f"<i{size}").tobytes(), size
    yield "32-bit mod q", (values % parameters.q).astype("<u4").tobytes(), 4

    sign_and_magnitude = np.abs(values) | (values < 0) << width - 1
    for code, coded in (("two's complement", values), ("sign and magnitude", sign_and_magnitude)):
        blocks = coded.reshape(-1, 1, 32) >> np.arange(width)[:, None] & 1
        for order, lanes in LANES.items():
            planes = (blocks << np.array(lanes)).sum(axis=2).astype("<u4")
            yield f"planes, {code}, {order} lanes, by block", planes.tobytes(), 4
            yield f"planes, {code}, {order} lanes, by plane", planes.T.tobytes(), 4


def _is_telling(words):
    """Four small values, or four nearly empty planes, also occur in RAM that holds no secret."""
    signed = words.view("<i4").astype(np.int64)
    return ((signed != 0).all(axis=1)) & (np.ptp(signed, axis=1) > 8)


def _hashes(windows):
    halves = windows.view("<u8")
    return (halves[:, 0] * _MIXER + halves[:, 1]) * _MIXER >> np.uint64(64 - _FILTER_BITS)


def _windows(data, step=1):
    return sliding_window_view(np.frombuffer(data, np.uint8), WINDOW)[::step].copy()


class Search:
    """`secrets` maps a name to its encodings."""

    def __init__(self, secrets):
        self._names = {}
        self._filter = np.zeros(1 << _FILTER_BITS, bool)
        for secret, encodings in secrets.items():
            for encoding, data, step in encodings:
                windows = _windows(data, step)
                windows = windows[_is_telling(windows)]
                self._filter[_hashes(windows)] = True
                for window in windows:
                    self._names.setdefault(window.tobytes(), set()).add((secret, encoding))

    def find(self, data):
        """The pairs (secret, encoding) of which `data` holds a window, at any address."""
        windows = _windows(data)
        suspects = windows[self._filter[_hashes(windows)]]
        return set().union(*(self._names.get(each.tobytes(), ()) for each in suspects))


class WatchedLink(MachineLink):
    """Keeps every part of RAM that changes, as it is after each slice, under the current `step`.

    A slice also ends at the function at `stop_at`.
    """

    def __init__(self, machine, stop_at):
        self.stop_at = stop_at
        self.step = "start"
        self.seen = {}
        self._ram = None
        super().__init__(machine)

    def advance(self):
        stop = self.machine.run(SLICE_INSTRUCTIONS, self.stop_at)
        self.look()
        return stop

    def look(self, at_everything=False):
        ram = np.frombuffer(b"".join(self.machine.ram().values()), f"V{2 * WINDOW}")
        rows = ram.view("<u8").reshape(len(ram), -1)
        if at_everything or self._ram is None:
            changed = np.ones(len(ram), bool)
        else:
            changed = (rows != self._ram).any(axis=1)
        with_neighbours = np.convolve(changed, [True] * 3, "same")
        self.seen.setdefault(self.step, []).append(ram[with_neighbours].tobytes())
        self._ram = rows
