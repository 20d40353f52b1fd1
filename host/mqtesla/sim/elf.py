"""Symbols, sections and loadable bytes of a linked Cortex-M program."""

from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection


@dataclass(frozen=True)
class Symbol:
    name: str  # without the linker's set and order suffix, or gcc's ".constprop.0"
    address: int  # without the Thumb bit
    size: int
    is_function: bool


@dataclass(frozen=True)
class Section:
    name: str
    address: int
    size: int
    writable: bool
    data: bytes  # zeros for a section with no contents in the file


class Elf:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as stream:
            file = ELFFile(stream)
            self.entry: int = file["e_entry"]
            self.sections = [
                Section(
                    section.name,
                    section["sh_addr"],
                    section["sh_size"],
                    bool(section["sh_flags"] & SH_FLAGS.SHF_WRITE),
                    section.data(),
                )
                for section in file.iter_sections()
                if section["sh_flags"] & SH_FLAGS.SHF_ALLOC
            ]
            self.symbols = _symbols(file)
        self.functions = sorted(
            (symbol for symbol in self.symbols if symbol.is_function and symbol.size),
            key=lambda symbol: symbol.address,
        )
        self._starts = [function.address for function in self.functions]
        self._by_name = {symbol.name: symbol for symbol in self.symbols}

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Symbol:
        """A global symbol wins over a static one of the same name."""
        return self._by_name[name]

    def function_at(self, address: int) -> Symbol | None:
        index = bisect_right(self._starts, address) - 1
        if index >= 0 and address < self._starts[index] + self.functions[index].size:
            return self.functions[index]
        return None

    def locate(self, address: int) -> str:
        """An address as people read it: `mqt_sign+0x1c`."""
        function = self.function_at(address)
        if function is None:
            return f"{address:#010x}"
        return f"{function.name}+{address - function.address:#x}"


def _symbols(file: ELFFile) -> list[Symbol]:
    symbols = []
    for table in file.iter_sections():
        if not isinstance(table, SymbolTableSection):
            continue
        for entry in table.iter_symbols():
            kind = entry["st_info"]["type"]
            if not entry.name or entry.name.startswith("$") or kind == "STT_FILE":
                continue
            name = entry.name.partition(".")[0]
            if name.startswith("mqt_"):
                name = name.partition("__")[0]
            is_function = kind == "STT_FUNC"
            address = entry["st_value"] & ~1 if is_function else entry["st_value"]
            symbols.append(Symbol(name, address, entry["st_size"], is_function))
    return symbols
