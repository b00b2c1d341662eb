/* Building variables and control flow.
 *
 * Reading a variable gives its value directly wherever the last access is sure to have run and nothing can have
 * come between, so straight-line code folds as it is built. In the source form, whatever is read from a variable
 * counts as varying. */
#include "ir/code.h"

static Variable new_variables(Ir *ir, uint32_t count)
{
    Variable first = ir->variables.count;
    for (uint32_t i = 0; i < count; i++)
        LIST_PUSH(ir->arena, ir->variables, (VariableInfo){.array = first, .length = count});
    return first;
}

static Value emit_access(Ir *ir, Op op, Variable variable, Value a, Value b)
{
    assert(variable && variable < ir->variables.count);
    Variable array = ir->variables.items[variable].array;
    return ir_emit(ir, (Instr){.op = op, .rate = RATE_VARIES, .immediate = variable, .args = {a, b, 0, array}});
}

static Variable declare(Ir *ir, uint32_t count, Value initial)
{
    Variable first = new_variables(ir, count);
    Value declaration = ir_emit(ir, (Instr){.op = OP_declare, .immediate = first, .args = {initial, 0, 0, count}});
    for (uint32_t i = 0; i < count; i++)
        ir->variables.items[first + i].last_access = declaration;
    return first;
}

Variable ir_variable(Ir *ir, Value initial)
{
    return declare(ir, 1, initial ? initial : ir_int(ir, 0));
}

Variable ir_array(Ir *ir, uint32_t count)
{
    assert(count);
    return declare(ir, count, ir_int(ir, 0));
}

Value ir_get(Ir *ir, Variable variable)
{
    const VariableInfo *info = &ir->variables.items[variable];
    Value last = info->last_access;
    const Instr *instr = &ir->instrs[last];
    if (last > ir->loop && last > ir->variables.items[info->array].last_indexed_set && ir->links[instr->region].open)
        return instr->op == OP_get ? last : instr->args[0];
    return ir->variables.items[variable].last_access = emit_access(ir, OP_get, variable, 0, 0);
}

void ir_set(Ir *ir, Variable variable, Value value)
{
    assert(value);
    ir->variables.items[variable].last_access = emit_access(ir, OP_set, variable, value, 0);
}

/* `first` may lie inside its array, whose end is the limit. */
static Value clamp_index(Ir *ir, Variable first, Value index)
{
    const VariableInfo *info = &ir->variables.items[first];
    return ir_umin(ir, index, ir_int(ir, info->array + info->length - 1 - first));
}

Value ir_get_indexed(Ir *ir, Variable first, Value index)
{
    uint32_t constant;
    index = clamp_index(ir, first, index);
    if (ir_constant(ir, index, &constant))
        return ir_get(ir, first + constant);
    return emit_access(ir, OP_get_indexed, first, index, 0);
}

void ir_set_indexed(Ir *ir, Variable first, Value index, Value value)
{
    uint32_t constant;
    index = clamp_index(ir, first, index);
    if (ir_constant(ir, index, &constant)) {
        ir_set(ir, first + constant, value);
        return;
    }
    Value set = emit_access(ir, OP_set_indexed, first, index, value);
    ir->variables.items[ir->variables.items[first].array].last_indexed_set = set;
}

void ir_if(Ir *ir, Value condition)
{
    assert(condition);
    ir_open(ir, OP_if, condition);
}

void ir_else(Ir *ir)
{
    Value condition = ir->instrs[ir->region].args[0];
    ir_end_if(ir);
    ir_if(ir, ir_not(ir, condition));
}

void ir_end_if(Ir *ir)
{
    ir_close(ir, OP_end_if, 0);
}

Block ir_block(Ir *ir)
{
    ir_open(ir, OP_block, 0);
    return new_variables(ir, 1);
}

void ir_end_block(Ir *ir)
{
    ir_close(ir, OP_end_block, 0);
}

void ir_loop(Ir *ir)
{
    ir_open(ir, OP_loop, 0);
}

void ir_end_loop(Ir *ir)
{
    ir_close(ir, OP_end_loop, 0);
}

void ir_break(Ir *ir, Block block)
{
    emit_access(ir, OP_break, block, 0, 0);
}

void ir_break_if(Ir *ir, Value condition, Block block)
{
    ir_if(ir, condition);
    ir_break(ir, block);
    ir_end_if(ir);
}
