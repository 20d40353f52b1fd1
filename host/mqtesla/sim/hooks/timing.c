/* Encodings are those of the ARMv7-M Architecture Reference Manual, chapters A5 and A6. */
#include "timing.h"

enum {
    SP = 13,
    PC = 15,
    DIVIDE_CYCLES = 7
};

typedef enum {
    OTHER,
    LOAD,
    STORE,
    INDEXED_STORE,
    MULTIPLE,
    IF_THEN
} instruction_kind;

typedef struct {
    instruction_kind kind;
    unsigned cycles;    /* of OTHER and MULTIPLE; the rest depend on the instruction before */
    unsigned loaded;    /* a LOAD's target, as a mask of registers */
    unsigned addressed; /* the registers that form its address */
    block_ending ending;
    bool wide;
    bool uses_fpu;
} instruction;

static instruction plain(unsigned cycles, block_ending ending) {
    return (instruction){.kind = OTHER, .cycles = cycles, .ending = ending};
}

static instruction load(unsigned target, unsigned addressed) {
    return (instruction){.kind = LOAD,
                         .loaded = 1U << target,
                         .addressed = addressed,
                         .ending = target == PC ? ENDS_IN_RETURN : ENDS_PLAINLY};
}

static instruction store(bool indexed) {
    return (instruction){.kind = indexed ? INDEXED_STORE : STORE};
}

static instruction multiple(unsigned words, bool loads_pc) {
    return (instruction){
        .kind = MULTIPLE, .cycles = 1 + words, .ending = loads_pc ? ENDS_IN_RETURN : ENDS_PLAINLY};
}

static unsigned count_bits(unsigned list) {
    return (unsigned)__builtin_popcount(list);
}

static instruction decode_narrow(unsigned op) {
    const bool loads = op & 0x0800;
    const unsigned base = 1U << (op >> 3 & 7);
    if ((op & 0xF800) == 0x4800) { /* LDR from a literal pool */
        return load(op >> 8 & 7, 0);
    }
    if ((op & 0xF000) == 0x5000) { /* register offset */
        return (op >> 9 & 7) < 3 ? store(true) : load(op & 7, base | 1U << (op >> 6 & 7));
    }
    if (op >= 0x6000 && op < 0x9000) { /* immediate offset */
        return loads ? load(op & 7, base) : store(false);
    }
    if ((op & 0xF000) == 0x9000) { /* relative to SP */
        return loads ? load(op >> 8 & 7, 1U << SP) : store(false);
    }
    if ((op & 0xF600) == 0xB400) { /* PUSH, POP */
        return multiple(count_bits(op & 0x1FF), loads && (op & 0x100));
    }
    if ((op & 0xF000) == 0xC000) { /* STM, LDM */
        return multiple(count_bits(op & 0xFF), false);
    }
    if ((op & 0xFF00) == 0xBF00 && (op & 0xF)) {
        return (instruction){.kind = IF_THEN};
    }
    if ((op & 0xFF00) == 0x4700) { /* BX, BLX */
        return plain(1, (op & 0x80) ? ENDS_IN_CALL : ENDS_IN_RETURN);
    }
    return plain(1, ENDS_PLAINLY);
}

static instruction decode_fpu(unsigned first, unsigned second) {
    if ((first & 0xFFE0) == 0xEC40) { /* VMOV of two core registers */
        return plain(2, ENDS_PLAINLY);
    }
    if ((first & 0xFF20) == 0xED00) { /* VLDR, VSTR */
        return multiple((second & 0x100) ? 2 : 1, false);
    }
    if ((first & 0xFE00) == 0xEC00) { /* VLDM, VSTM, VPUSH, VPOP */
        return multiple(second & 0xFF, false);
    }
    return plain(1, ENDS_PLAINLY);
}

static instruction decode_wide(unsigned first, unsigned second) {
    const bool loads = first & 0x10;
    const unsigned base = first & 15;
    if ((first & 0xFE00) == 0xF800) { /* one byte, halfword or word */
        const bool indexed = !(first & 0x80) && !(second & 0x0FC0) && base != PC;
        const unsigned index = indexed ? 1U << (second & 15) : 0;
        return loads ? load(second >> 12, 1U << base | index) : store(indexed);
    }
    if ((first & 0xFE40) == 0xE800) { /* STM, LDM */
        return multiple(count_bits(second), loads && (second >> PC));
    }
    if ((first & 0xFE40) == 0xE840) { /* STRD, LDRD; else TBB, TBH or an exclusive access */
        return (first & 0x0120) ? multiple(2, false) : plain(3, ENDS_PLAINLY);
    }
    if ((first & 0xFFD0) == 0xFB90) {
        return plain(DIVIDE_CYCLES, ENDS_PLAINLY);
    }
    if ((first & 0xF800) == 0xF000 && (second & 0xD000) == 0xD000) { /* BL */
        return plain(1, ENDS_IN_CALL);
    }
    if ((first & 0xFC00) == 0xEC00 && (second & 0x0E00) == 0x0A00) {
        instruction decoded = decode_fpu(first, second);
        decoded.uses_fpu = true;
        return decoded;
    }
    return plain(1, ENDS_PLAINLY);
}

static instruction decode(const uint16_t *code) {
    if (code[0] < 0xE800) {
        return decode_narrow(code[0]);
    }
    instruction decoded = decode_wide(code[0], code[1]);
    decoded.wide = true;
    return decoded;
}

static unsigned cycles_after(const instruction *previous, const instruction *current) {
    const bool follows_load = previous->kind == LOAD;
    switch (current->kind) {
    case LOAD:
        return follows_load && !(previous->loaded & current->addressed) ? 1 : 2;
    case STORE:
        return 1;
    case INDEXED_STORE:
        return follows_load ? 1 : 2;
    case IF_THEN:
        return previous->wide ? 1 : 0;
    default:
        return current->cycles;
    }
}

block_cost timing_of_block(const uint16_t *code, uint32_t size) {
    block_cost cost = {.size = (uint16_t)size};
    instruction previous = {.kind = OTHER, .wide = true};
    for (uint32_t at = 0; at < size / 2; at += previous.wide ? 2 : 1) {
        const instruction current = decode(code + at);
        cost.instructions++;
        cost.cycles = (uint16_t)(cost.cycles + cycles_after(&previous, &current));
        cost.ending = (uint8_t)current.ending;
        cost.uses_fpu |= current.uses_fpu;
        previous = current;
    }
    return cost;
}

bool needs_word_alignment(const uint16_t *code) {
    return decode(code).kind == MULTIPLE;
}
