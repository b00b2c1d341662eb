#include "gl/strings.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/cpu.h"
#include "gl/context.h"

static int compare_enum(const void *value, const void *row)
{
    GLenum wanted = *(const GLenum *)value, found = ((const EnumName *)row)->value;
    return (wanted > found) - (wanted < found);
}

const char *enum_name(GLenum value)
{
    static _Thread_local char numbers[4][sizeof "0x12345678"];
    static _Thread_local uint8_t next;
    const EnumName *row = bsearch(&value, enum_names, enum_name_count, sizeof *row, compare_enum);
    if (row)
        return row->name;
    char *text = numbers[next++ % COUNT(numbers)];
    (void)snprintf(text, sizeof numbers[0], "0x%04X", value);
    return text;
}

void return_joined(Context *ctx, const char *text, const char *suffix, GLsizei room, GLsizei *length, GLchar *to)
{
    REQUIRE(ctx, room >= 0, GL_INVALID_VALUE, "the size of the buffer is negative");
    int whole = room && to ? snprintf(to, room, "%s%s", text ? text : "", suffix) : 0;
    if (length)
        *length = CLAMP(room - 1, 0, whole);
}

void return_string(Context *ctx, const char *text, GLsizei room, GLsizei *length, GLchar *to)
{
    return_joined(ctx, text, "", room, length, to);
}

char *take_string(Context *ctx, const GLchar *text, GLsizei length, size_t limit)
{
    size_t size = length < 0 ? strnlen(text, limit) : (size_t)length;
    REQUIRE_OR(NULL, ctx, size < limit, GL_INVALID_VALUE, "the text must be shorter than %zu bytes", limit);
    char *copy = strndup(text, size);
    REQUIRE_MEMORY_OR(NULL, ctx, copy);
    return copy;
}

/* The name of one of the context's extensions, or NULL. */
static const char *extension_at(const Context *ctx, GLuint index)
{
    for (size_t i = 0; i < extension_count; i++)
        if (extensions[i].apis & ctx->api && index-- == 0)
            return extensions[i].name;
    return NULL;
}

static const char *extension_string(Context *ctx)
{
    if (ctx->extension_string)
        return ctx->extension_string;
    size_t size = 1;
    for (size_t i = 0; i < extension_count; i++)
        size += strlen(extensions[i].name) + 1;
    char *end = ctx->extension_string = calloc(size, 1);
    REQUIRE_MEMORY_OR(NULL, ctx, end);
    for (size_t i = 0; i < extension_count; i++)
        if (extensions[i].apis & ctx->api)
            end = stpcpy(stpcpy(end, extensions[i].name), " ");
    return ctx->extension_string;
}

static const char *describe(Context *ctx, GLenum name)
{
    switch (name) {
    case GL_VENDOR: return "Clipspace";
    case GL_RENDERER:
        (void)snprintf(ctx->renderer_string, sizeof ctx->renderer_string, "Clipspace (%s)", isa_name(cpu_isa()));
        return ctx->renderer_string;
    case GL_VERSION:
        if (is_es(ctx))
            return "OpenGL ES 3.0 Clipspace " CLIPSPACE_VERSION;
        (void)snprintf(ctx->version_string, sizeof ctx->version_string, "%d.%d (%s Profile) Clipspace %s", ctx->major,
                       ctx->minor, ctx->api == API_CORE ? "Core" : "Compatibility", CLIPSPACE_VERSION);
        return ctx->version_string;
    case GL_SHADING_LANGUAGE_VERSION: return is_es(ctx) ? "OpenGL ES GLSL ES 3.00" : "3.30";
    case GL_EXTENSIONS:
        REQUIRE_OR(NULL, ctx, ctx->api != API_CORE, GL_INVALID_ENUM,
                   "the core profile lists its extensions only through glGetStringi");
        return extension_string(ctx);
    default: context_error(ctx, GL_INVALID_ENUM, "%s is not a string", enum_name(name)); return NULL;
    }
}

const GLubyte *gl_get_string(Context *ctx, GLenum name)
{
    return (const GLubyte *)describe(ctx, name);
}

const GLubyte *gl_get_stringi(Context *ctx, GLenum name, GLuint index)
{
    REQUIRE_OR(NULL, ctx, name == GL_EXTENSIONS, GL_INVALID_ENUM, "%s is not a list of strings", enum_name(name));
    const char *extension = extension_at(ctx, index);
    REQUIRE_OR(NULL, ctx, extension, GL_INVALID_VALUE, "the index is not below GL_NUM_EXTENSIONS");
    return (const GLubyte *)extension;
}

static void *locate_extension_count(Context *ctx, GLenum name, GLuint index, StateValues *scratch)
{
    (void)name, (void)index;
    scratch->ints[0] = 0;
    for (size_t i = 0; i < extension_count; i++)
        scratch->ints[0] += (extensions[i].apis & ctx->api) != 0;
    return scratch->ints;
}

static const StateRow rows[] = {
    {GL_NUM_EXTENSIONS, LOCATED(STATE_INT, 1, API_ANY, locate_extension_count)},
    {GL_MAJOR_VERSION, FIELD(STATE_INT, 1, API_ANY, major)},
    {GL_MINOR_VERSION, FIELD(STATE_INT, 1, API_ANY, minor)},
    {GL_CONTEXT_FLAGS, FIELD(STATE_UINT, 1, API_DESKTOP, flags)},
    {GL_CONTEXT_ROBUST_ACCESS, FIELD(STATE_BOOL, 1, API_ANY, robust_access)},
    {GL_RESET_NOTIFICATION_STRATEGY, FIELD(STATE_ENUM, 1, API_ANY, reset_strategy)},
    {GL_CONTEXT_PROFILE_MASK, CONSTANT(API_CORE, GL_CONTEXT_CORE_PROFILE_BIT)},
    {GL_CONTEXT_PROFILE_MASK, CONSTANT(API_COMPAT, GL_CONTEXT_COMPATIBILITY_PROFILE_BIT)},
};

STATE_TABLE(version_state_table, rows);
