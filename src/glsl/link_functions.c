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

static FunctionLink *enter_function(Linker *linker, NameMap *functions, const UnitLink *unit, const Function *function)
{
    const char *key = function_key(linker->scratch, function);
    NameEntry *entry = name_map_enter(linker->scratch, functions, key, strlen(key));
    if (!entry->value) {
        entry->value = ARENA_NEW(linker->scratch, FunctionLink);
        ((FunctionLink *)entry->value)->header = function;
    }
    FunctionLink *link = entry->value;
    INSIST(linker, headers_match(link->header, function), "the declarations of `%s` do not match", function->name);
    if (function->defined) {
        INSIST(linker, !link->definition, "`%s` is defined twice", function->name);
        link->definition = function;
        link->unit = unit;
    }
    return link;
}

/* A walk in depth, with its own stack. */
static void refuse_recursion(Linker *linker, FunctionLink *root)
{
    LIST(FunctionLink *) path = {0};
    for (FunctionLink *next = root; next || path.count;) {
        if (next && next->definition && next->state != VISITED) {
            INSIST(linker, next->state == UNVISITED, "`%s` calls itself, and GLSL has no recursion",
                   next->definition->name);
            next->state = VISITING;
            LIST_PUSH(linker->scratch, path, next);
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

void resolve_functions(StageLink *stage)
{
    Linker *linker = stage->linker;
    NameMap functions = {0};
    UnitLink *units = stage->units.items, *end = units + stage->units.count;
    for (UnitLink *link = units; link < end; link++) {
        link->functions = ARENA_ARRAY(linker->scratch, FunctionLink *, link->unit->functions.count);
        for (uint32_t i = 0; i < link->unit->functions.count; i++)
            link->functions[i] = enter_function(linker, &functions, link, link->unit->functions.items[i]);
    }
    stage->main = name_map_get(&functions, "main");
    INSIST(linker, stage->main && stage->main->definition, "the %s shader has no main function",
           stage_text(stage->stage));
    for (const UnitLink *link = units; link < end; link++)
        for (uint32_t i = 0; i < link->unit->functions.count; i++)
            refuse_recursion(linker, link->functions[i]);
}
