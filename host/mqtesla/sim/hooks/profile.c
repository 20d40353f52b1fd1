/* Follows calls and returns, and charges each block to its place in the tree of calls. */
#include "core.h"

enum {
    MAX_NODES = 1 << 16,
    MAX_DEPTH = 256
};

/* What `marks` says of an address. Above these, the function's argument r0 + n counts words. */
enum {
    MARK_NONE,
    MARK_FUNCTION,
    MARK_WORDS_IN_R0
};

typedef struct {
    uint64_t calls;
    uint64_t instructions; /* its own, without its callees' */
    uint64_t cycles;
    uint64_t words;
    uint32_t address;
    uint32_t parent;
    uint32_t first_child; /* 0, the root, ends a list */
    uint32_t next_sibling;
} call_node;

typedef struct {
    uint32_t caller; /* the node to go back to */
    uint32_t return_address;
} call_frame;

struct profile {
    const uint8_t *marks; /* one for each halfword of flash */
    uint32_t current;
    uint32_t last_node;
    uint32_t depth;
    bool overflowed;
    call_frame stack[MAX_DEPTH];
    call_node nodes[MAX_NODES];
};

static void enter(profile *tree, uint32_t address) {
    call_node *parent = &tree->nodes[tree->current];
    uint32_t child = parent->first_child;
    while (child && tree->nodes[child].address != address) {
        child = tree->nodes[child].next_sibling;
    }
    if (!child) {
        if (tree->last_node == MAX_NODES - 1) {
            tree->overflowed = true;
            return;
        }
        child = ++tree->last_node;
        tree->nodes[child] = (call_node){
            .address = address, .parent = tree->current, .next_sibling = parent->first_child};
        parent->first_child = child;
    }
    tree->nodes[child].calls++;
    tree->current = child;
}

static void count_words(uc_engine *engine, profile *tree, unsigned mark) {
    if (mark >= MARK_WORDS_IN_R0) {
        uint32_t words = 0;
        uc_reg_read(engine, UC_ARM_REG_R0 + (int)(mark - MARK_WORDS_IN_R0), &words);
        tree->nodes[tree->current].words += words;
    }
}

static void follow_jump(uc_engine *engine, const core *cpu, uint32_t address) {
    profile *tree = cpu->profile;
    const unsigned mark = tree->marks[halfword_index(cpu, address)];
    if (cpu->state.last_ending == ENDS_IN_CALL) {
        if (tree->depth == MAX_DEPTH) {
            tree->overflowed = true;
            return;
        }
        tree->stack[tree->depth++] = (call_frame){tree->current, cpu->state.fall_through};
        enter(tree, address);
        count_words(engine, tree, mark);
    } else if (cpu->state.last_ending == ENDS_IN_RETURN && tree->depth &&
               tree->stack[tree->depth - 1].return_address == address) {
        tree->current = tree->stack[--tree->depth].caller;
    } else if (mark != MARK_NONE && tree->nodes[tree->current].address != address) {
        enter(tree, address); /* a tail call, which returns with its caller */
        count_words(engine, tree, mark);
    }
}

void profile_block(uc_engine *engine, const core *cpu, uint32_t address, const block_cost *block) {
    profile *tree = cpu->profile;
    const bool jumped = address != cpu->state.fall_through;
    if (jumped) {
        tree->nodes[tree->current].cycles += PIPELINE_REFILL_CYCLES;
    }
    /* The linker may put a callee right after the call or the tail call that reaches it. */
    if (jumped || tree->marks[halfword_index(cpu, address)] != MARK_NONE) {
        follow_jump(engine, cpu, address);
    }
    tree->nodes[tree->current].instructions += block->instructions;
    tree->nodes[tree->current].cycles += block->cycles;
}
