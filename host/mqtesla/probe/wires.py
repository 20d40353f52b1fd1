"""What a probe may observe in a recording."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mqtesla.probe.recorder import RAM, RAM_BYTES, STACK_BYTES, Event, Kind
from mqtesla.probe.space import Words

_NAMES = [*(f"r{number}" for number in range(13)), "sp", "lr"]
_BUS = {Kind.LOAD: "load bus", Kind.STORE: "store bus"}


@dataclass(frozen=True)
class Wire:
    pc: int
    what: str
    values: Words  # for each run, XOR that of the first run: constants tell nothing


def observe(events: list[Event], transitions: bool) -> Iterator[Wire]:
    """Every value of a register, which includes all that is loaded or stored, and transitions."""
    held: dict[str, Words] = defaultdict(lambda: np.zeros(1, np.uint32))
    for event in events:
        values = event.values ^ event.values[0]
        if event.kind == Kind.REGISTER_CHANGE:
            name = _NAMES[event.place]
            held[name] = held[name] ^ values
            yield Wire(event.pc, f"value of {name}", held[name])
            if transitions:
                yield Wire(event.pc, f"transition of {name}", values)
        elif event.kind == Kind.CELL_CHANGE:
            yield Wire(event.pc, "transition of the memory cell", values)
        else:
            for bus in (_BUS[event.kind], "shared bus"):
                yield Wire(event.pc, f"transition of the {bus}", held[bus] ^ values)
                held[bus] = values


def leftovers(events: list[Event]) -> Iterator[Wire]:
    """Data that stays in a register, on a bus or on the stack, where the next gadget meets it."""
    last: dict[str, Wire] = {}
    for event in events:
        values = event.values ^ event.values[0]
        if event.kind == Kind.REGISTER_CHANGE:
            name = _NAMES[event.place]
            last[name] = Wire(
                event.pc, name, values ^ last[name].values if name in last else values
            )
        elif event.kind in _BUS:
            last[_BUS[event.kind]] = Wire(event.pc, f"the {_BUS[event.kind]}", values)
            if event.kind == Kind.STORE and event.place >= RAM + RAM_BYTES - STACK_BYTES:
                last[hex(event.place)] = Wire(event.pc, "the stack", values)
    return (wire for wire in last.values() if wire.values.any())
