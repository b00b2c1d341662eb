#include "gl/legacy/parameters.h"

#include "gl/legacy/vertex.h"

static const Parameter *find(Context *ctx, const Parameter *rows, GLenum name)
{
    while (rows->name && rows->name != name)
        rows++;
    REQUIRE_OR(NULL, ctx, rows->name, GL_INVALID_ENUM, "%s is not a parameter of this call", enum_name(name));
    return rows;
}

static bool is_choice(const GLenum *choices, GLenum value)
{
    while (*choices && *choices != value)
        choices++;
    return *choices;
}

Vec4 given_vector(const Context *ctx, Given given, unsigned count, bool is_color)
{
    return vector_convert(ctx, given.is_vector ? count : 1, given.type, is_color ? AS_NORMALIZED : AS_FLOAT,
                          given.values);
}

bool parameter_set(Context *ctx, const Parameter *rows, void *owner, GLenum name, Given given)
{
    const Parameter *row = find(ctx, rows, name);
    if (!row)
        return false;
    REQUIRE_OR(false, ctx, given.values, GL_INVALID_VALUE, "the pointer is NULL");
    Vec4 reals = given_vector(ctx, given, row->count, row->type == STATE_UNIT);
    REQUIRE_OR(false, ctx, !row->allows || row->allows(reals[0]), GL_INVALID_VALUE, "%s is out of range",
               enum_name(name));
    GLint whole = 0;
    bool truth = reals[0] != 0;
    state_convert(STATE_FLOAT, &reals, 1, GL_INT, &whole);
    REQUIRE_OR(false, ctx, !row->choices || is_choice(row->choices, whole), GL_INVALID_ENUM, "%s cannot be %s",
               enum_name(name), enum_name(whole));
    const void *value = row->type == STATE_BOOL                             ? (const void *)&truth
                        : row->type == STATE_ENUM || row->type == STATE_INT ? (const void *)&whole
                                                                            : &reals;
    state_update(ctx, (char *)owner + row->offset, value, row->count * state_type_size(row->type), row->dirty);
    return true;
}

void parameter_get(Context *ctx, const Parameter *rows, const void *owner, GLenum name, GLenum type, void *values)
{
    const Parameter *row = find(ctx, rows, name);
    if (row)
        state_convert(row->type, (const char *)owner + row->offset, row->count, type, values);
}

unsigned parameter_count(GLenum name)
{
    switch (name) {
    case GL_SPOT_DIRECTION:
    case GL_COLOR_INDEXES:
    case GL_POINT_DISTANCE_ATTENUATION: return 3;
    case GL_AMBIENT:
    case GL_DIFFUSE:
    case GL_SPECULAR:
    case GL_POSITION:
    case GL_EMISSION:
    case GL_AMBIENT_AND_DIFFUSE:
    case GL_LIGHT_MODEL_AMBIENT:
    case GL_FOG_COLOR:
    case GL_TEXTURE_ENV_COLOR:
    case GL_OBJECT_PLANE:
    case GL_EYE_PLANE:
    case GL_TEXTURE_BORDER_COLOR:
    case GL_TEXTURE_SWIZZLE_RGBA:
    case GL_COLOR: return 4;
    default: return 1;
    }
}

bool is_not_negative(float value)
{
    return value >= 0;
}
