/* The rules of the flat form that the interpreter and the back ends rely on. */
#include "ir/code.h"

/* A value made inside an `if` ends with it; one made inside a loop, or a phi, lives on in the construct around. */
static bool reaches(const Code *code, Value value, Value use)
{
    const Instr *instrs = code->instrs;
    Value region = instrs[value].op == OP_phi ? instrs[instrs[value].region].region : instrs[value].region;
    for (; region; region = instrs[region].region)
        if (instrs[region].op == OP_if && instrs[region].immediate < use)
            return false;
    return value < use;
}

static bool operand_is_sound(const Code *code, Value at, unsigned i)
{
    const Instr *instr = &code->instrs[at], *operand = &code->instrs[instr->args[i]];
    if (!instr->args[i])
        return i == 3;
    Value use = at;
    if (i == 1 && instr->op == OP_phi)
        use = instr->region;
    if (i == 1 && instr->op == OP_carry)
        use = code->instrs[instr->region].immediate;
    bool wants_pointer = i == 0 && instr->op >= OP_load_pointer && instr->op <= OP_scatter;
    bool reduces = instr->op == OP_any || (op_info[instr->op].flags & (EFFECT | OPENS | CLOSES));
    return reaches(code, instr->args[i], use) && wants_pointer == !!(op_info[operand->op].flags & POINTER) &&
           (reduces || !(operand->rate & ~instr->rate));
}

static bool is_sound(const Code *code, Value at)
{
    const Instr *instr = &code->instrs[at];
    for (unsigned i = 0; i < op_info[instr->op].arity; i++)
        if (!operand_is_sound(code, at, i))
            return false;
    if (instr->op == OP_phi)
        return instr[1].op == OP_phi || instr[1].op == OP_end_if;
    if (instr->op == OP_carry)
        return instr[-1].op == OP_carry || instr[-1].op == OP_loop;
    if (op_info[instr->op].flags & POINTER)
        return !(instr->rate & RATE_VARIES);
    return instr->op <= OP_carry && (at < code->body) == !(instr->rate & RATE_CHANGES);
}

Value ir_verify(const Code *code)
{
    for (Value at = 1; at < code->count; at++)
        if (!is_sound(code, at))
            return at;
    return 0;
}
