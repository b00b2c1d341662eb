/* Lowering statements and inlining calls. Each function that lowers statements says whether their end is reached. */
#include "glsl/linker.h"

/* A longer chain of "else if" goes on with breaks, so that the IR does not nest without bound. */
enum { MOST_NESTED_ELSES = 16 };

static bool lower_statements(Lowering *l, const Stmt *statement);

/* What is never assigned needs no variables: it is its initial value, or the large uniform that it copies. */
static Place bind_local(Lowering *l, const Symbol *symbol, const Expr *initializer)
{
    const Type *type = symbol->type;
    if (is_unsized(type))
        type = array_type(l->arena, type->element, MAX(symbol->used_length[0], 1U));
    if (!initializer)
        return noted_unwritten(l, new_variables(l, type, symbol->indexed, NULL));
    Place initial = lower_place(l, initializer);
    bool is_small = type->words <= SMALL_VALUE_WORDS;
    if (!symbol->assigned && initial.kind != PLACE_VARIABLES &&
        (initial.kind == PLACE_UNIFORM ? !is_small : !symbol->indexed))
        return initial;
    const Value *values = load_place(l, &initial);
    if (!symbol->assigned && (is_small || !symbol->indexed))
        return new_place(PLACE_VALUES, type, values);
    return new_variables(l, type, symbol->indexed, values);
}

static bool lower_if(Lowering *l, const Stmt *statement)
{
    unsigned open = 0;
    Block chain_end = 0;
    bool reached = false;
    do {
        ir_set_position(l->ir, statement->line);
        Value condition = *lower_value(l, statement->value);
        uint32_t known;
        note_statement(l, statement, &condition);
        if (ir_constant(l->ir, condition, &known)) {
            statement = known ? statement->body : statement->other;
            continue;
        }
        if (open == MOST_NESTED_ELSES && !chain_end)
            chain_end = ir_block(l->ir);
        ir_if(l->ir, condition);
        reached |= lower_statements(l, statement->body);
        statement = statement->other;
        if (chain_end)
            ir_break(l->ir, chain_end);
        if (chain_end || !statement) {
            ir_end_if(l->ir);
        } else {
            ir_else(l->ir);
            open++;
        }
    } while (statement && statement->kind == STMT_IF && !statement->next);
    reached |= lower_statements(l, statement);
    if (chain_end)
        ir_end_block(l->ir);
    while (open--)
        ir_end_if(l->ir);
    return reached;
}

static void lower_loop_test(Lowering *l, const Stmt *loop)
{
    lower_statements(l, loop->test);
    if (!loop->value)
        return;
    ir_set_position(l->ir, loop->value->position.line);
    ir_break_if(l->ir, ir_not(l->ir, *lower_value(l, loop->value)), l->frame->break_to);
}

static void lower_loop(Lowering *l, const Stmt *loop)
{
    Frame *frame = l->frame;
    Block outer_break = frame->break_to, outer_continue = frame->continue_to;
    frame->break_to = ir_block(l->ir);
    lower_statements(l, loop->other);
    ir_loop(l->ir);
    if (!loop->tests_last)
        lower_loop_test(l, loop);
    if (loop->continues)
        frame->continue_to = ir_block(l->ir);
    lower_statements(l, loop->body);
    if (loop->continues)
        ir_end_block(l->ir);
    if (loop->step) {
        ir_set_position(l->ir, loop->step->position.line);
        lower_value(l, loop->step);
    }
    if (loop->tests_last)
        lower_loop_test(l, loop);
    ir_end_loop(l->ir);
    ir_end_block(l->ir);
    frame->break_to = outer_break;
    frame->continue_to = outer_continue;
}

static Value matches_label(Ir *ir, const Stmt *choice, const Stmt *label, Value selector)
{
    if (!label->is_default)
        return ir_ieq(ir, selector, ir_int(ir, label->label));
    Value any = ir_bool(ir, false);
    for (label = choice->body; label; label = label->next)
        if (!label->is_default)
            any = ir_or(ir, any, ir_ieq(ir, selector, ir_int(ir, label->label)));
    return ir_not(ir, any);
}

/* A case runs if its label matches, or if the one before it ran and did not leave. */
static void lower_switch(Lowering *l, const Stmt *choice)
{
    Ir *ir = l->ir;
    Value selector = *lower_value(l, choice->value), runs = ir_bool(ir, false);
    Block outer_break = l->frame->break_to;
    l->frame->break_to = ir_block(ir);
    lower_statements(l, choice->other);
    for (const Stmt *label = choice->body; label; label = label->next) {
        runs = ir_or(ir, runs, matches_label(ir, choice, label, selector));
        spend_work(l, 0);
        if (!label->body)
            continue;
        ir_if(ir, runs);
        if (!lower_statements(l, label->body))
            runs = ir_bool(ir, false);
        ir_end_if(ir);
    }
    ir_end_block(ir);
    l->frame->break_to = outer_break;
}

static void lower_return(Lowering *l, const Stmt *statement)
{
    Frame *frame = l->frame;
    const Value *values = statement->value ? lower_value(l, statement->value) : NULL;
    note_statement(l, statement, values);
    if (!frame->return_to) {
        frame->result.words = values;
        return;
    }
    if (values)
        store_place(l, &frame->result, values);
    ir_break(l->ir, frame->return_to);
}

static bool lower_statement(Lowering *l, const Stmt *statement)
{
    const Symbol *symbol = statement->symbol;
    switch (statement->kind) {
    case STMT_EXPRESSION: lower_value(l, statement->value); return true;
    case STMT_DECLARE:
        if (!symbol->is_global) {
            l->frame->locals[symbol->index] = bind_local(l, symbol, statement->value);
            note_statement(l, statement, NULL);
        }
        return true;
    case STMT_GROUP: return lower_statements(l, statement->body);
    case STMT_IF: return lower_if(l, statement);
    case STMT_LOOP: lower_loop(l, statement); return true;
    case STMT_SWITCH: lower_switch(l, statement); return true;
    case STMT_BREAK: ir_break(l->ir, l->frame->break_to); return false;
    case STMT_CONTINUE: ir_break(l->ir, l->frame->continue_to); return false;
    case STMT_RETURN: lower_return(l, statement); return false;
    default:
        note_statement(l, statement, NULL);
        ir_discard(l->ir);
        ir_break(l->ir, l->discard_to);
        return false;
    }
}

static bool lower_statements(Lowering *l, const Stmt *statement)
{
    bool reached = true;
    lowering_enter(l);
    for (; statement && reached; statement = statement->next) {
        ir_set_position(l->ir, statement->line);
        spend_work(l, 0);
        reached = lower_statement(l, statement);
    }
    l->depth--;
    return reached;
}

static Frame new_frame(Lowering *l, const UnitLink *unit, const Function *function)
{
    spend_work(l, (size_t)function->local_count * sizeof(Place) / sizeof(Value));
    return (Frame){.unit = unit, .locals = arena_take(l->arena, function->local_count * sizeof(Place), 8)};
}

static const Value *inline_body(Lowering *l, Frame *frame, const Function *function)
{
    Frame *caller = l->frame;
    l->frame = frame;
    frame->result = new_place(PLACE_VALUES, function->result, NULL);
    if (function->returns_early) {
        frame->result = new_variables(l, function->result, false, NULL);
        frame->return_to = ir_block(l->ir);
    }
    lower_statements(l, function->body);
    if (function->returns_early)
        ir_end_block(l->ir);
    if (!frame->result.words) /* it returns nothing, or discards first */
        frame->result = new_variables(l, function->result, false, NULL);
    l->frame = caller;
    return load_place(l, &frame->result);
}

void inline_without_arguments(Lowering *l, const UnitLink *unit, const Function *function)
{
    if (!function->body)
        return;
    Frame frame = new_frame(l, unit, function);
    inline_body(l, &frame, function);
}

static void copy_out(Lowering *l, const Place *parameter, const Place *argument)
{
    const Type *from = parameter->type, *to = argument->type;
    const Value *values = load_place(l, parameter);
    Value *converted = new_values(l, to->words);
    for (uint32_t i = 0; i < to->words; i++)
        converted[i] = convert_scalar(l->ir, values[i], from->base, to->base);
    store_place(l, argument, converted);
}

const Value *lower_call(Lowering *l, const Expr *call)
{
    const FunctionLink *callee = l->frame->unit->functions[call->function->index];
    const Function *function = callee->definition;
    if (!function)
        log_fatal(l->log, NOWHERE, "the function `%s` is called but never defined", call->function->name);
    Frame frame = new_frame(l, callee->unit, function);
    Place *outputs = arena_take(l->arena, call->count * sizeof(Place), 8);
    for (uint32_t i = 0; i < call->count; i++) {
        const Symbol *parameter = function->parameters.items[i];
        if (parameter->mode == MODE_PLAIN) {
            frame.locals[i] = bind_local(l, parameter, call->operands[i]);
            continue;
        }
        outputs[i] = lower_place(l, call->operands[i]);
        const Value *initial = parameter->mode == MODE_INOUT_PARAMETER ? load_place(l, &outputs[i]) : NULL;
        frame.locals[i] = new_variables(l, parameter->type, parameter->indexed, initial);
        if (!initial)
            frame.locals[i] = noted_unwritten(l, frame.locals[i]);
    }
    const Value *result = inline_body(l, &frame, function);
    ir_set_position(l->ir, call->position.line);
    for (uint32_t i = 0; i < call->count; i++)
        if (function->parameters.items[i]->mode != MODE_PLAIN)
            copy_out(l, &frame.locals[i], &outputs[i]);
    return result;
}
