"""The text of src/keccak_m4.S."""

from typing import NamedTuple

from allocator import Allocator, Step
from keccak_constants import round_constant_table
from keccak_steps import STANDARD_ORDER, Column, HalfRow, Word, source
from thumb import LR

# One half after the other, so that five parities grow at a time. Neighbours share most of their
# words D, so few are reloaded.
ROWS = [(0, 0), (3, 0), (1, 0), (2, 0), (4, 0), (0, 1), (2, 1), (4, 1), (3, 1), (1, 1)]
FIRST_HALF, LAST_HALF = ROWS[0][1], ROWS[-1][1]
REGISTERS = [*range(13), LR]
PARITY_REGISTERS = [8, 9, 10, 11, 12]  # of the last half; the first half's wait on the stack
SPILL_SLOTS = 10


class Term(NamedTuple):
    """A value that is right once rotated left by `owed` bits.

    A result owes what its first operand owes. Every round must owe the same, so each debt is
    inherited by the shortest way from lane (0, 0), which rho leaves alone: `distance` steps.
    """

    name: str
    owed: int = 0
    distance: int = 1000

    def rotated(self, bits: int) -> "Term":
        return self._replace(owed=(self.owed + bits) % 32)


class State(NamedTuple):
    words: dict[Word, Term]
    parities: dict[Column, Term]


def address(base: str, word: Word) -> str:
    return f"[{base}{4 * STANDARD_ORDER.index(word)}]"


class Program:
    """Steps that end with a state, and its parities, ready for the next round."""

    def __init__(self, destination: str) -> None:
        self.destination = destination
        self.steps: list[Step] = []
        self.homes = {"constants": "[sp, #CONSTANTS]"}
        self.held: dict[str, int] = {}
        self.pinned: dict[str, int] = {}
        self.result = State({}, {})

    def compute(self, text: str, *inputs: str) -> str:
        self.steps.append(Step(text, list(inputs), f"step {len(self.steps)}"))
        return self.steps[-1].out

    def fetch(self, names: list[str]) -> None:
        """Loads in a run take one cycle each, and one more for the run."""
        self.steps.append(Step("", names))

    def operate(self, operation: str, first: Term, second: Term) -> Term:
        shift = (first.owed - second.owed) % 32
        text = operation + " {out}, {0}, {1}" + (f", ror #{shift}" if shift else "")
        return Term(self.compute(text, first.name, second.name), first.owed, first.distance + 1)

    def xor(self, *terms: Term) -> Term:
        return self.operate("eor", *sorted(terms, key=lambda term: term.distance))

    def store(self, term: Term, place: str) -> None:
        self.steps.append(Step("str {0}, " + place, [term.name]))

    def put(self, word: Word, term: Term) -> None:
        """Stores a word of the result, and adds it to its column's parity."""
        if word.x == word.y == 0:
            term = term._replace(distance=0)
        self.store(term, address(self.destination, word))
        self.result.words[word] = term._replace(name=str(word))
        column = word.x, word.half
        if column in self.result.parities:
            term = self.xor(self.result.parities[column], term)
        self.result.parities[column] = term
        if word.half == LAST_HALF:
            self.pinned[term.name] = PARITY_REGISTERS[word.x]
        elif (word.y, word.half) == ROWS[4]:
            self.store(term, f"[sp, #PARITIES + {4 * word.x}]")

    def code(self, registers: list[int]) -> str:
        self.fetch([self.result.parities[x, LAST_HALF].name for x in range(5)])
        slots = [f"[sp, #SPILLS + {4 * slot}]" for slot in range(SPILL_SLOTS)]
        return Allocator(self.steps, registers, slots, self.homes, self.held, self.pinned).code()


def theta_effect(program: Program, parities: dict[Column, Term]) -> dict[Column, Term]:
    """D[x] = C[x - 1] ^ (C[x + 1] rotated by 1)"""
    c = {column: term._replace(name=f"C{column}") for column, term in parities.items()}
    for x in range(5):
        program.held[c[x, LAST_HALF].name] = PARITY_REGISTERS[x]
        program.homes[c[x, FIRST_HALF].name] = f"[sp, #PARITIES + {4 * x}]"
    program.fetch([term.name for term in c.values()])
    return {
        (x, half): program.xor(c[(x - 1) % 5, half], c[(x + 1) % 5, 1 - half].rotated(1 - half))
        for x, half in [(2 * step % 5, step % 2) for step in range(10)]
    }


def half_row(program: Program, row: HalfRow, state: State, effect: dict[Column, Term]) -> None:
    y, half = row
    sources = [source(Word(x, y, half)) for x in range(5)]
    pairs = [(state.words[word], effect[word.x, word.half]) for word, _ in sources]
    # Five parities leave no room for five pairs. Those whose D was used last go first.
    used = {name: i for i, step in enumerate(program.steps) for name in step.inputs}
    order = sorted(range(5), key=lambda x: -used.get(pairs[x][1].name, 0))
    runs = [order[:3], order[3:]] if (0, half) in program.result.parities else [order]
    b = {}
    for run in runs:
        pointer = ["constants"] if y == 0 and run is runs[0] else []
        program.fetch(pointer + [term.name for x in run for term in pairs[x]])
        if y == 0 and run is runs[-1]:
            load = rf"ldr {{out}}, [{{0}}, #\constant + {4 * half}]"
            constant = Term(program.compute(load, "constants"))
        b |= {x: program.xor(*pairs[x]).rotated(sources[x][1]) for x in run}
    for x in range(5):
        out = program.xor(b[x], program.operate("bic", b[(x + 2) % 5], b[(x + 1) % 5]))
        program.put(Word(x, y, half), program.xor(out, constant) if x == y == 0 else out)


def one_round(state: State) -> Program:
    program = Program(r"sp, #\to + ")
    program.homes |= {str(word): address(r"sp, #\from + ", word) for word in STANDARD_ORDER}
    effect = theta_effect(program, state.parities)
    for row in ROWS:
        program.steps.append(Step(f"@ row {row[0]}, {('even', 'odd')[row[1]]} bits", []))
        half_row(program, row, state, effect)
    return program


def steady_state() -> State:
    """What the words and parities owe both before a round and after it."""
    words = {word: Term(str(word)) for word in STANDARD_ORDER}
    words |= {Word(0, 0, half): Term(str(Word(0, 0, half)), 0, 0) for half in range(2)}
    state = State(words, {(word.x, word.half): Term("") for word in STANDARD_ORDER})
    while (after := one_round(state).result) != state:
        state = after
    return state


def copy_in(state: State) -> str:
    program = Program("sp, #PING + ")
    program.homes |= {str(word): address("r0, #", word) for word in STANDARD_ORDER}
    for row in ROWS:
        terms = {word: state.words[word] for word in (Word(x, *row) for x in range(5))}
        program.fetch([term.name for term in terms.values()])
        for word, term in terms.items():
            lend = f"ror {{out}}, {{0}}, #{term.owed}" if term.owed else "mov {out}, {0}"
            program.put(word, term._replace(name=program.compute(lend, term.name)))
    return program.code(REGISTERS[1:])


def copy_out(state: State) -> str:
    lines = []
    for start in range(0, 50, 10):
        debts = enumerate((state.words[word].owed for word in STANDARD_ORDER[start:][:10]), 2)
        pay = [f"ror r{i}, r{i}, #{32 - owed}" for i, owed in debts if owed]
        lines += ["ldm r0!, {r2-r11}", *pay, "stm r1!, {r2-r11}"]
    return "\n".join(f"    {line}" for line in lines)


def generate() -> str:
    state = steady_state()
    body = one_round(state).code(REGISTERS)
    return f"""\
/*
 * Keccak-f[1600] on bit-interleaved lanes. Generated from tools/keccak_m4.py.
 *
 * Rho costs nothing: a word is stored with its rotation still owed, and the barrel shifter pays
 * when the word is next used (Adomnicai, eprint 2023/773).
 * Rounds go back and forth between two copies on the stack. Chi adds each word to the next
 * round's parities as it stores it, so a round reads the state only once.
 *
 * The registers hold five parities, five words of a row, one result and three of theta's ten
 * words D.
 */
#include "backend.h"

#if MQT_HAS_KECCAK == MQT_BY_M4
    .syntax unified
    .thumb

    .equ CONSTANTS, 0               @ the frame: the next round constant, and their end
    .equ PARITIES, 8                @ of the half that a round does first
    .equ SPILLS, 28                 @ words D that have no register
    .equ PING, SPILLS + {4 * SPILL_SLOTS}
    .equ PONG, PING + 200
    .equ FRAME, PONG + 204          @ above it, the pointer to the state

    .macro round from, to, constant
{body}
    .endm

    .section .rodata.mqt_keccak_permute, "a", %progbits
    .balign 4
round_constants:
{round_constant_table()}

    .section .text.mqt_keccak_permute, MQT_CODE, %progbits
    .balign 4
    .global mqt_keccak_permute
    .type mqt_keccak_permute, %function
mqt_keccak_permute:
    push {{r0, r4-r11, lr}}
    sub sp, #FRAME
    load_address r1, round_constants
    add r2, r1, #24 * 8
    strd r1, r2, [sp, #CONSTANTS]
{copy_in(state)}
1:  round PING, PONG, 0
    round PONG, PING, 8
    ldrd r1, r2, [sp, #CONSTANTS]
    adds r1, #16
    str r1, [sp, #CONSTANTS]
    cmp r1, r2
    bne 1b
    add r0, sp, #PING
    ldr r1, [sp, #FRAME]
{copy_out(state)}
    add sp, #FRAME + 4
    pop {{r4-r11, pc}}
    .size mqt_keccak_permute, . - mqt_keccak_permute
#endif
"""
