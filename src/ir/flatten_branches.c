/* Conditionals: running code in some lanes, and merging the variables that it changed.
 *
 * Code computes in all lanes, running or not, and only the merge picks between old and new values. So lanes that
 * are switched off still help their quad's derivatives, and skipping a side with no running lane changes nothing. */
#include "ir/flatten.h"

/* The least work that is worth a branch. A divergent one is less predictable. */
enum { UNIFORM_BRANCH_WEIGHT = 6, DIVERGENT_BRANCH_WEIGHT = 16 };

void bind(Flattener *f, Variable variable, Binding binding)
{
    LIST_PUSH(f->arena, f->changes, (Change){variable, f->bindings[variable]});
    f->bindings[variable] = binding;
}

void undo_changes(Flattener *f, uint32_t count)
{
    while (f->changes.count > count) {
        const Change *change = &f->changes.items[--f->changes.count];
        f->bindings[change->variable] = change->before;
    }
}

void open_conditional(Flattener *f, Value condition, Block guarded, Variable first_inner, uint32_t weight)
{
    Conditional c = {.outer_running = f->running,
                     .guarded = guarded,
                     .first_inner = first_inner,
                     .first_change = f->changes.count,
                     .divergent = varies(f, condition)};
    c.branches = weight >= (c.divergent ? DIVERGENT_BRANCH_WEIGHT : UNIFORM_BRANCH_WEIGHT);
    if (c.divergent || !c.branches)
        f->running = ir_and(f->ir, f->running, condition);
    c.condition = c.divergent ? f->running : condition;
    f->divergence += c.divergent;
    if (c.branches) {
        const Instr *test = &f->ir->instrs[c.condition];
        ir_open(f->ir, OP_if, test->op == OP_any ? test->args[0] : c.condition);
    }
    if (guarded)
        bind(f, guarded, (Binding){f->no, f->divergence});
    LIST_PUSH(f->arena, f->conditionals, c);
}

/* Leaves, of the conditional's changes, the first to each variable that outlives it. */
static void keep_first_changes(Flattener *f, const Conditional *c)
{
    uint32_t kept = c->first_change;
    f->stamp++;
    for (uint32_t i = c->first_change; i < f->changes.count; i++) {
        Change change = f->changes.items[i];
        if (change.variable >= c->first_inner || f->stamps[change.variable] == f->stamp)
            continue;
        f->stamps[change.variable] = f->stamp;
        if (change.variable == c->guarded && f->bindings[c->guarded].value == f->no)
            f->bindings[c->guarded] = change.before;
        else
            f->changes.items[kept++] = change;
    }
    f->changes.count = kept;
}

static bool changes(const Flattener *f, Value value)
{
    return f->ir->instrs[value].rate & RATE_CHANGES;
}

/* The part of the merge that happens inside. Returns whether skipping the inside needs a phi. */
static bool merge_inside(Flattener *f, const Conditional *c, const Change *change)
{
    Binding *now = &f->bindings[change->variable], before = change->before;
    /* Lanes that left a block never see its variables again. That keeps a loop's counter equal across lanes. */
    bool others_care = !c->guarded || change->variable <= c->guarded;
    if (!c->divergent) {
        now->spoiled_at = MAX(now->spoiled_at, before.spoiled_at);
        bool hoists = !changes(f, c->condition) && !changes(f, now->value) && !changes(f, before.value);
        if (c->branches && !hoists)
            return true;
        if (others_care || hoists)
            now->value = ir_select(f->ir, c->condition, now->value, before.value);
        return false;
    }
    bool spoiled = now->spoiled_at == f->divergence;
    if (spoiled && others_care)
        now->value = ir_select(f->ir, c->condition, now->value, before.value);
    now->spoiled_at = spoiled && !others_care ? f->divergence - 1 : before.spoiled_at;
    return c->branches;
}

void close_conditional(Flattener *f)
{
    Conditional c = f->conditionals.items[--f->conditionals.count];
    keep_first_changes(f, &c);
    uint32_t wants_phi = ++f->stamp;
    for (uint32_t i = c.first_change; i < f->changes.count; i++)
        if (merge_inside(f, &c, &f->changes.items[i]))
            f->stamps[f->changes.items[i].variable] = wants_phi;
    for (uint32_t i = c.first_change; i < f->changes.count; i++) {
        const Change *change = &f->changes.items[i];
        Value *value = &f->bindings[change->variable].value;
        if (f->stamps[change->variable] == wants_phi && *value != change->before.value)
            *value = ir_emit(f->ir, (Instr){.op = OP_phi, .args = {*value, change->before.value}});
    }
    if (c.branches)
        ir_close(f->ir, OP_end_if, 0);
    f->divergence -= c.divergent;
    f->running = c.outer_running;
}
