"""The loader: symbols, sections and loadable bytes of a linked Cortex-M program."""

import io
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from elftools.common.exceptions import ELFError
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from mqtesla.errors import InputError


@dataclass(frozen=True)
class Symbol:
    name: str  # without the linker's set and order suffix, or gcc's ".constprop.0"
    address: int  # without the Thumb bit
    size: int
    is_function: bool
    is_clone: bool = False  # a compiler's, which may take other arguments


@dataclass(frozen=True)
class Section:
    name: str
    address: int
    size: int
    writable: bool
    data: bytes  # zeros for a section with no contents in the file


class Elf:
    def __init__(self, path: Path) -> None:
        self._path, self._data = path, path.read_bytes()
        with io.BytesIO(self._data) as stream:
            file = ELFFile(stream)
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
        """Of two of a name, a global wins over a static, and the usual signer's over the lean's."""
        return self._by_name[name]

    def memory(self, start: int, end: int) -> bytes:
        """What is loaded between these addresses, up to its last byte. Gaps are zeros."""
        memory = bytearray()
        for address, data in sorted(loadable(self._data, str(self._path))):
            if start <= address < end:
                memory += bytes(address - start - len(memory)) + data
        return bytes(memory)

    def code_ranges(self) -> list[range]:
        """ARM's mapping symbols tell Thumb code ($t) from the constants between it ($d)."""
        file = ELFFile(io.BytesIO(self._data))
        table = file.get_section_by_name(".symtab")
        assert isinstance(table, SymbolTableSection)
        marks = defaultdict(list)
        for symbol in table.iter_symbols():
            if symbol.name.startswith(("$t", "$d")) and isinstance(symbol["st_shndx"], int):
                marks[symbol["st_shndx"]].append((symbol["st_value"], symbol.name[1] == "t"))
        ranges = []
        for index, found in marks.items():
            section = file.get_section(index)
            found = [*sorted(found), (section["sh_addr"] + section["sh_size"], False)]
            if section["sh_flags"] & SH_FLAGS.SHF_ALLOC:
                ranges += [range(start, end) for (start, code), (end, _) in pairwise(found) if code]
        return ranges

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


def loadable(data: bytes, source: str) -> list[tuple[int, bytes]]:
    """The pieces of an ELF file by their load addresses. It may be a user's, named `source`."""
    try:
        file = ELFFile(io.BytesIO(data))
        if (file["e_machine"], file["e_type"]) != ("EM_ARM", "ET_EXEC"):
            raise InputError(f"{source} is not a linked program for 32-bit Arm")
        return list(_loaded(file, data))
    except ELFError as error:
        raise InputError(f"{source} is a damaged ELF file: {error}") from error


def _loaded(elf: ELFFile, data: bytes) -> Iterator[tuple[int, bytes]]:
    """By section, as objcopy goes: a segment may also hold the file's header and padding."""
    spans = [
        (section["sh_offset"], section["sh_size"])
        for section in elf.iter_sections()
        if section["sh_flags"] & SH_FLAGS.SHF_ALLOC and section["sh_type"] != "SHT_NOBITS"
    ]
    for segment in elf.iter_segments("PT_LOAD"):
        first, length = segment["p_offset"], segment["p_filesz"]
        if length and first + length > len(data):
            raise ELFError("it is cut short")
        for offset, size in spans or [(first, length)]:
            if size and first <= offset < first + length:
                yield segment["p_paddr"] + offset - first, data[offset : offset + size]


def _symbols(file: ELFFile) -> list[Symbol]:
    symbols = []
    for table in file.iter_sections():
        if not isinstance(table, SymbolTableSection):
            continue
        for entry in sorted(table.iter_symbols(), key=lambda each: not each.name.endswith("_lean")):
            kind = entry["st_info"]["type"]
            if not entry.name or entry.name.startswith("$") or kind == "STT_FILE":
                continue
            name = entry.name.partition(".")[0]
            if name.startswith("mqt_"):
                name = name.partition("__")[0]
            is_function = kind == "STT_FUNC"
            address = entry["st_value"] & ~1 if is_function else entry["st_value"]
            symbols.append(Symbol(name, address, entry["st_size"], is_function, "." in entry.name))
    return symbols
