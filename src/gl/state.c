/* glGet*, glEnable and glIsEnabled, for all state (GL 3.3 section 6.1). */
#include <math.h>

#include "gl/context.h"

/* Every row, hashed by name. */
static const StateRow *row_index[2048];

static size_t first_place(GLenum name)
{
    return hash_mix(0, name) % COUNT(row_index);
}

static void build_index(void)
{
    for (const StateTable *const *table = state_tables; *table; table++) {
        for (const StateRow *row = (*table)->rows; row < (*table)->rows + (*table)->count; row++) {
            size_t place = first_place(row->name);
            for (; row_index[place]; place = (place + 1) % COUNT(row_index))
                assert(row_index[place]->name != row->name || !(row_index[place]->apis & row->apis) ||
                       row_index[place]->indexed_only != row->indexed_only);
            row_index[place] = row;
        }
    }
}

static const StateRow *find_row(const Context *ctx, GLenum name, bool indexed)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_index);
    for (size_t place = first_place(name); row_index[place]; place = (place + 1) % COUNT(row_index)) {
        const StateRow *row = row_index[place];
        if (row->name == name && row->apis & ctx->api && (indexed ? row->indices : !row->indexed_only))
            return row;
    }
    return NULL;
}

const StateRow *state_find(const Context *ctx, GLenum name)
{
    return find_row(ctx, name, false);
}

size_t state_type_size(StateType type)
{
    switch (type) {
    case STATE_SWITCH:
    case STATE_BOOL: return sizeof(bool);
    case STATE_INT64: return sizeof(GLint64);
    case STATE_NAME:
    case STATE_POINTER: return sizeof(void *);
    default: return sizeof(GLint);
    }
}

/* A value in both of the forms that queries return. */
typedef struct Number {
    GLint64 integer;
    double real;
} Number;

static Number from_integer(GLint64 value)
{
    return (Number){value, (double)value};
}

static Number from_real(double value, double scale, double limit)
{
    return (Number){isnan(value) ? 0 : llround(CLAMP(value, -limit, limit) * scale), value};
}

static Number read_number(StateType type, const void *values, unsigned index)
{
    switch (type) {
    case STATE_SWITCH:
    case STATE_BOOL: return from_integer(((const bool *)values)[index]);
    case STATE_ENUM:
    case STATE_UINT: return from_integer(((const GLuint *)values)[index]);
    case STATE_INT64: return from_integer(((const GLint64 *)values)[index]);
    case STATE_FLOAT: return from_real(((const float *)values)[index], 1, 0x1p62);
    case STATE_UNIT: return from_real(((const float *)values)[index], INT32_MAX, 1);
    case STATE_NAME: return from_integer(object_name(((const void *const *)values)[index]));
    default: return from_integer(((const GLint *)values)[index]);
    }
}

void state_convert(StateType from_type, const void *from, unsigned count, GLenum to_type, void *to)
{
    for (unsigned i = 0; to && i < count; i++) {
        Number number = read_number(from_type, from, i);
        switch (to_type) {
        case GL_BOOL: ((GLboolean *)to)[i] = number.real != 0; break;
        case GL_INT:
            ((GLint *)to)[i] =
                (GLint)(from_type == STATE_UINT ? number.integer : CLAMP(number.integer, INT32_MIN, INT32_MAX));
            break;
        case GL_UNSIGNED_INT:
            ((GLuint *)to)[i] =
                (GLuint)(from_type == STATE_INT ? number.integer : CLAMP(number.integer, 0, UINT32_MAX));
            break;
        case GL_FLOAT: ((float *)to)[i] = (float)number.real; break;
        case GL_DOUBLE: ((double *)to)[i] = number.real; break;
        default: ((GLint64 *)to)[i] = number.integer; break;
        }
    }
}

void state_return(GLint64 value, GLenum to_type, void *to)
{
    state_convert(STATE_INT64, &value, 1, to_type, to);
}

void *state_locate(Context *ctx, const StateRow *row, GLuint index, StateValues *scratch)
{
    scratch->count = row->count;
    if (row->locate)
        return row->locate(ctx, row->name, index, scratch);
    if (row->type != STATE_CONSTANT)
        return (char *)ctx + row->offset + (size_t)index * row->stride;
    scratch->ints[0] = (GLint)row->offset;
    return scratch->ints;
}

static void get_row(Context *ctx, const StateRow *row, GLuint index, GLenum type, void *values)
{
    StateValues scratch;
    const void *place = state_locate(ctx, row, index, &scratch);
    GLenum name = row->name;
    if (place &&
        (name == GL_COLOR_CLEAR_VALUE || name == GL_BLEND_COLOR || name == GL_FOG_COLOR || name == GL_ALPHA_TEST_REF))
        framebuffer_return_color(ctx, place, scratch.count, type, values);
    else if (place)
        state_convert(row->type, place, scratch.count, type, values);
}

void state_get(Context *ctx, GLenum name, GLenum type, void *values)
{
    const StateRow *row = state_find(ctx, name);
    REQUIRE(ctx, row && row->type != STATE_POINTER, GL_INVALID_ENUM, "%s is not state of this API", enum_name(name));
    get_row(ctx, row, 0, type, values);
}

static const StateRow *find_indexed(Context *ctx, const StateRow *row, GLenum name, GLuint index)
{
    REQUIRE_OR(NULL, ctx, row && row->indices, GL_INVALID_ENUM, "%s takes no index", enum_name(name));
    REQUIRE_OR(NULL, ctx, index < row->indices, GL_INVALID_VALUE, "%s has %u indices", enum_name(name), row->indices);
    return row;
}

void state_get_indexed(Context *ctx, GLenum name, GLuint index, GLenum type, void *values)
{
    const StateRow *row = find_indexed(ctx, find_row(ctx, name, true), name, index);
    if (row)
        get_row(ctx, row, index, type, values);
}

void gl_get_pointerv(Context *ctx, GLenum pname, void **params)
{
    const StateRow *row = state_find(ctx, pname);
    REQUIRE(ctx, row && row->type == STATE_POINTER, GL_INVALID_ENUM, "%s is not a pointer", enum_name(pname));
    StateValues scratch;
    const void *place = state_locate(ctx, row, 0, &scratch);
    if (place && params)
        memcpy((void *)params, place, sizeof *params);
}

static const StateRow *find_switch(Context *ctx, GLenum name)
{
    const StateRow *row = state_find(ctx, name);
    REQUIRE_OR(NULL, ctx, row && row->type == STATE_SWITCH, GL_INVALID_ENUM,
               "%s is not something that this API enables", enum_name(name));
    return row;
}

static const StateRow *find_indexed_switch(Context *ctx, GLenum name, GLuint index)
{
    const StateRow *row = find_switch(ctx, name);
    return row ? find_indexed(ctx, row, name, index) : NULL;
}

static void set_switch(Context *ctx, const StateRow *row, GLuint index, bool on)
{
    if (row && row->set) {
        row->set(ctx, row->name, on);
        return;
    }
    StateValues scratch;
    bool *place = row ? state_locate(ctx, row, index, &scratch) : NULL;
    if (place && *place != on) {
        *place = on;
        ctx->dirty |= row->dirty;
    }
}

static void set_every_index(Context *ctx, const StateRow *row, bool on)
{
    for (GLuint index = 0; row && index < MAX(row->indices, 1U); index++)
        set_switch(ctx, row, index, on);
}

static GLboolean read_switch(Context *ctx, const StateRow *row, GLuint index)
{
    GLboolean on = GL_FALSE;
    if (row)
        get_row(ctx, row, index, GL_BOOL, &on);
    return on;
}

void gl_enable(Context *ctx, GLenum cap)
{
    set_every_index(ctx, find_switch(ctx, cap), true);
}

void gl_disable(Context *ctx, GLenum cap)
{
    set_every_index(ctx, find_switch(ctx, cap), false);
}

void gl_enablei(Context *ctx, GLenum target, GLuint index)
{
    set_switch(ctx, find_indexed_switch(ctx, target, index), index, true);
}

void gl_disablei(Context *ctx, GLenum target, GLuint index)
{
    set_switch(ctx, find_indexed_switch(ctx, target, index), index, false);
}

GLboolean gl_is_enabled(Context *ctx, GLenum cap)
{
    return read_switch(ctx, find_switch(ctx, cap), 0);
}

GLboolean gl_is_enabledi(Context *ctx, GLenum target, GLuint index)
{
    return read_switch(ctx, find_indexed_switch(ctx, target, index), index);
}
