/* The text form: one instruction a line. A value's prefix gives its rate: d for once per call, u for equal across
 * lanes, k for varying but the same for every group of items, and v for varying. */
#include "ir/code.h"

static void print_value(FILE *file, const Code *code, Value value)
{
    const Instr *instr = &code->instrs[value];
    if (instr->op == OP_constant)
        fprintf(file, "#%x", instr->immediate);
    else
        fprintf(file, "%c%u", "dkuv"[instr->rate], value);
}

void ir_print(FILE *file, const Code *code)
{
    int depth = 0;
    for (Value value = 1; value < code->count; value++) {
        const Instr *instr = &code->instrs[value];
        const OpInfo *info = &op_info[instr->op];
        if (instr->op == OP_constant)
            continue;
        depth -= !!(info->flags & CLOSES);
        fprintf(file, "%*s", 2 * depth, "");
        depth += !!(info->flags & OPENS);
        if (!(info->flags & (EFFECT | OPENS | CLOSES))) {
            print_value(file, code, value);
            fputs(" = ", file);
        }
        fputs(info->name, file);
        if (instr->part || instr->pieces)
            fprintf(file, ".%u.%u", instr->pieces, instr->part);
        for (unsigned i = 0; i < info->arity && instr->args[i]; i++) {
            fputc(' ', file);
            print_value(file, code, instr->args[i]);
        }
        if (instr->immediate && !(info->flags & OPENS))
            fprintf(file, " +%x", instr->immediate);
        fputc('\n', file);
    }
}
