/* Finding each function's definition among the units of a stage, and refusing recursion. */
#include "glsl/linker.h"

/* The name and parameter types, which are all that tell functions apart. */
static const char *function_key(Arena *arena, const Function *function)
{
    LIST(char) key = {0};
    for (uint32_t i = 0; i <= function->parameters.count; i++) {
        const char *word = i ? type_text(arena, function->parameters.items[i - 1]->type) : function->name;
        for (; *word; word++)
            LIST_PUSH(arena, key, *word);
        LIST_PUSH(arena, key, i == function->parameters.count ? '\0' : ' ');
    }
    return key.items;
}

static bool headers_match(const Function *a, const Function *b)
{
    bool same = types_match(a->result, b->result, false);
    for (uint32_t i = 0; same && i < a->parameters.count; i++) {
        const Symbol *ours = a->parameters.items[i], *theirs = b->parameters.items[i];
        same = ours->mode == theirs->mode && types_match(ours->type, theirs->type, false);
    }
    return same;
}

static FunctionLink *enter_function(Arena *arena, Log *log, NameMap *functions, const UnitLink *unit,
                                    const Function *function)
{
    const char *key = function_key(arena, function);
    NameEntry *entry = name_map_enter(arena, functions, key, strlen(key));
    if (!entry->value) {
        entry->value = ARENA_NEW(arena, FunctionLink);
        ((FunctionLink *)entry->value)->header = function;
    }
    FunctionLink *link = entry->value;
    if (!headers_match(link->header, function))
        log_fatal(log, function->position, "the declarations of `%s` do not match", function->name);
    if (function->defined) {
        if (link->definition)
            log_fatal(log, function->position, "`%s` is defined twice", function->name);
        link->definition = function;
        link->unit = unit;
    }
    return link;
}

/* A walk in depth, with its own stack. */
static void refuse_recursion(Arena *arena, Log *log, FunctionLink *root)
{
    LIST(FunctionLink *) path = {0};
    for (FunctionLink *next = root; next || path.count;) {
        if (next && next->definition && next->state != VISITED) {
            if (next->state == VISITING)
                log_fatal(log, next->definition->position, "`%s` calls itself, and GLSL has no recursion",
                          next->definition->name);
            next->state = VISITING;
            LIST_PUSH(arena, path, next);
        }
        next = NULL;
        FunctionLink *top = path.count ? path.items[path.count - 1] : NULL;
        if (top && top->callees_visited < top->definition->callees.count) {
            next = top->unit->functions[top->definition->callees.items[top->callees_visited++]->index];
        } else if (top) {
            top->state = VISITED;
            path.count--;
        }
    }
}

const FunctionLink *resolve_functions(Arena *arena, Log *log, UnitLink *units, uint32_t count)
{
    NameMap functions = {0};
    for (UnitLink *link = units; link < units + count; link++) {
        link->functions = ARENA_ARRAY(arena, FunctionLink *, link->unit->functions.count);
        for (uint32_t i = 0; i < link->unit->functions.count; i++)
            link->functions[i] = enter_function(arena, log, &functions, link, link->unit->functions.items[i]);
    }
    for (const UnitLink *link = units; link < units + count; link++)
        for (uint32_t i = 0; i < link->unit->functions.count; i++)
            refuse_recursion(arena, log, link->functions[i]);
    return name_map_get(&functions, "main");
}
