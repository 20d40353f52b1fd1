"""Registers for straight-line Cortex-M4 code that has more values than there are registers."""

from dataclasses import dataclass, field

from thumb import name


@dataclass
class Step:
    """`text` has {out}, and {0}, {1} for the inputs. With no text, it only loads its inputs."""

    text: str
    inputs: list[str]
    out: str = ""


@dataclass
class Allocator:
    """When registers run out, the value needed last waits on the stack (Belady's rule)."""

    steps: list[Step]
    registers: list[int]
    slots: list[str]  # free addresses
    homes: dict[str, str]  # the address of each value that is in memory
    held: dict[str, int]  # the register of each value that has one
    pinned: dict[str, int]  # results that must go to these registers
    lines: list[str] = field(default_factory=list)
    line_of: dict[str, int] = field(default_factory=dict)

    def uses(self, value: str, start: int) -> list[int]:
        return [i for i in range(start, len(self.steps)) if value in self.steps[i].inputs]

    def next_claim(self, register: int, now: int) -> int:
        later = range(now, len(self.steps))
        claims = (i for i in later if self.pinned.get(self.steps[i].out) == register)
        return next(claims, len(self.steps))

    def evict(self, value: str) -> None:
        """Its store follows its definition, where it cannot break a run of loads."""
        register = self.held.pop(value)
        if value not in self.homes:
            self.homes[value] = self.slots.pop(0)
            self.lines[self.line_of[value]] += f"\n    str {name(register)}, {self.homes[value]}"

    def place(self, value: str, now: int) -> str:
        if value in self.pinned:
            register = self.pinned[value]
            for other in [v for v, r in self.held.items() if r == register]:
                self.evict(other)
        else:
            if len(self.held) == len(self.registers):
                self.evict(max(self.held, key=lambda v: self.uses(v, now)[0]))
            claims = {r: self.next_claim(r, now) for r in self.registers}
            # Only the low registers have 16-bit loads and stores.
            moves = value in self.homes or "str" in self.steps[self.uses(value, now)[0]].text
            free = sorted(set(claims) - set(self.held.values()), reverse=not moves)
            free.sort(key=claims.__getitem__)
            # Best is a register that a pinned result takes over once this value is dead.
            register = next((r for r in free if claims[r] >= self.uses(value, now)[-1]), free[-1])
        self.held[value] = register
        return name(register)

    def code(self) -> str:
        for now, step in enumerate(self.steps):
            for value in step.inputs:
                if value not in self.held:
                    self.lines.append(f"    ldr {self.place(value, now)}, {self.homes[value]}")
            inputs = [name(self.held[value]) for value in step.inputs]
            self.held = {v: r for v, r in self.held.items() if self.uses(v, now + 1)}
            out = self.place(step.out, now + 1) if step.out else ""
            if step.text:
                self.line_of[step.out] = len(self.lines)
                self.lines.append("    " + step.text.format(*inputs, out=out))
        return "\n".join(self.lines)
