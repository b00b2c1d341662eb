/* What explanations ask of a unit: its text, and what it declares. */
#include <stdio.h>

#include "glsl/journal.h"
#include "glsl/unit.h"

void glsl_unit_keep_source(GlslUnit *unit, const char *source)
{
    size_t size = strlen(source) + 1;
    char *copy = arena_take(&unit->arena, size, 1);
    unit->source = copy ? memcpy(copy, source, size) : NULL;
}

const char *glsl_unit_source(const GlslUnit *unit)
{
    return unit->source;
}

/* Of several lines with one number, the last is taken: what comes before a #line is usually a prelude. */
const char *glsl_unit_line(const GlslUnit *unit, uint32_t line)
{
    const char *found = NULL;
    uint32_t number = 1;
    for (const char *text = unit->source; text && *text; number++) {
        size_t length = strcspn(text, "\r\n");
        char start[32];
        unsigned given;
        (void)snprintf(start, sizeof start, "%.*s", (int)MIN(length, sizeof start), text);
        if (sscanf(start, " # line %u", &given) == 1)
            number = given - (unit->features & (V330 | ES) ? 1 : 0);
        else if (number == line)
            found = text;
        text += length + (strncmp(text + length, "\r\n", 2) == 0 ? 2 : text[length] != '\0');
    }
    return found;
}

bool glsl_unit_declares_uniform(const GlslUnit *unit, const char *name, size_t length)
{
    for (uint32_t i = 0; i < unit->globals.count; i++) {
        const Symbol *symbol = unit->globals.items[i];
        if (symbol->mode == MODE_UNIFORM && strncmp(symbol->name, name, length) == 0 && !symbol->name[length])
            return true;
    }
    return false;
}
