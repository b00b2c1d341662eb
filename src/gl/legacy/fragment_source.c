/* The fixed-function fragment stage, as GLSL (GL 3.3 compatibility, 3.9.16 to 3.11).
 *
 * Whether colours are clamped depends on the target, so the bounds are a uniform. */
#include "gl/legacy/key.h"

static void write_sample(const ShaderText *text, const UnitKey *unit, unsigned index)
{
    static const char *const shapes[FIXED_TARGETS] = {[TEXTURE_1D] = "1D",
                                                      [TEXTURE_2D] = "2D",
                                                      [TEXTURE_3D] = "3D",
                                                      [TEXTURE_CUBE] = "Cube",
                                                      [TEXTURE_RECTANGLE] = "2DRect"};
    const char *shape = shapes[unit->target];
    DECLARE(text, "uniform sampler%s%s clipspace_Unit%u;\n", shape, unit->shadow ? "Shadow" : "", index);
    WRITE(text, "vec4 texel%u = ", index);
    if (unit->target == TEXTURE_CUBE)
        WRITE(text, "vec4(texture(clipspace_Unit%1$u, gl_TexCoord[%1$u]%2$s));\n", index, unit->shadow ? "" : ".stp");
    else
        WRITE(text, "%2$s%3$sProj(clipspace_Unit%1$u, gl_TexCoord[%1$u]);\n", index,
              unit->shadow ? "shadow" : "texture", shape);
}

static void write_argument(const ShaderText *text, const VariantKey *key, unsigned unit, GLenum source, GLenum operand)
{
    WRITE(text, "vec4(%s", operand == GL_ONE_MINUS_SRC_COLOR || operand == GL_ONE_MINUS_SRC_ALPHA ? "1.0 - " : "");
    unsigned sampled = source == GL_TEXTURE ? unit : source - GL_TEXTURE0;
    if (source == GL_CONSTANT)
        WRITE(text, "clipspace_TextureEnvColor%u", unit);
    else if (sampled < key->unit_count && key->units[sampled].samples)
        WRITE(text, "texel%u", sampled);
    else
        WRITE(text, "%s", source == GL_PRIMARY_COLOR ? "primary" : "color");
    WRITE(text, "%s)", operand == GL_SRC_ALPHA || operand == GL_ONE_MINUS_SRC_ALPHA ? ".a" : "");
}

static const char *formula_of(GLenum function)
{
    switch (function) {
    case GL_REPLACE: return "a0";
    case GL_MODULATE: return "a0 * a1";
    case GL_INTERPOLATE: return "mix(a1, a0, a2)";
    case GL_ADD: return "a0 + a1";
    case GL_ADD_SIGNED: return "a0 + a1 - 0.5";
    case GL_SUBTRACT: return "a0 - a1";
    default: return "vec4(4.0 * dot(a0.rgb - 0.5, a1.rgb - 0.5))";
    }
}

static void write_combiner(const ShaderText *text, const VariantKey *key, unsigned unit, const CombinerKey *combiner,
                           const char *components)
{
    for (int i = 0; i < 3 && combiner->source[i]; i++) {
        WRITE(text, "a%d = ", i);
        write_argument(text, key, unit, combiner->source[i], combiner->operand[i]);
        WRITE(text, ";\n");
    }
    GLenum function = combiner->function;
    bool stays_in_range = !key->unbounded_texels && combiner->scale == 1 &&
                          (function == GL_REPLACE || function == GL_MODULATE || function == GL_INTERPOLATE);
    WRITE(text, "next.%1$s = %2$s((%3$s) * %4$u.0).%1$s;\n", components, stays_in_range ? "" : "bound",
          formula_of(function), combiner->scale);
}

static void write_environment(const ShaderText *text, const VariantKey *key, unsigned index)
{
    const UnitKey *unit = &key->units[index];
    DECLARE(text, "uniform vec4 clipspace_TextureEnvColor%u;\n", index);
    write_combiner(text, key, index, &unit->rgb, "rgb");
    write_combiner(text, key, index, &unit->alpha, "a");
    WRITE(text, "color = next;\n");
}

static void write_fog(const ShaderText *text, const VariantKey *key)
{
    WRITE(text, "float depth = %s(gl_FogFragCoord);\n", key->fog_source == GL_FRAGMENT_DEPTH ? "abs" : "");
    WRITE(text, "color.rgb = mix(gl_Fog.color.rgb, color.rgb, clamp(%s, 0.0, 1.0));\n",
          key->fog_mode == GL_LINEAR ? "(gl_Fog.end - depth) * gl_Fog.scale"
          : key->fog_mode == GL_EXP  ? "exp(-gl_Fog.density * depth)"
                                     : "exp(-gl_Fog.density * gl_Fog.density * depth * depth)");
}

void write_fragment_shader(const ShaderText *text, const VariantKey *key)
{
    DECLARE(text, "uniform vec2 clipspace_ColorRange;\n"
                  "vec4 bound(vec4 c) { return clamp(c, clipspace_ColorRange.x, clipspace_ColorRange.y); }\n");
    if (key->purpose > FOR_RECTANGLES)
        DECLARE(text,
                "uniform sampler2DRect clipspace_Unit%d;\nin vec2 pixel;\n#define IMAGE "
                "texture2DRect(clipspace_Unit%d, pixel)\n",
                IMAGE_UNIT, IMAGE_UNIT);
    if (key->purpose == FOR_DEPTH_IMAGE)
        WRITE(text, "gl_FragDepth = IMAGE.r;\n");
    WRITE(text, "vec4 primary = %s, color = primary, next, a0, a1, a2;\n",
          key->purpose == FOR_COLOR_IMAGE ? "bound(IMAGE)" : "gl_Color");
    for (unsigned i = 0; i < key->unit_count; i++)
        if (key->units[i].samples)
            write_sample(text, &key->units[i], i);
    for (unsigned i = 0; i < key->unit_count; i++)
        if (key->units[i].samples)
            write_environment(text, key, i);
    if (key->color_sum)
        WRITE(text, "color.rgb = bound(color + gl_SecondaryColor).rgb;\n");
    if (key->fog_mode)
        write_fog(text, key);
    WRITE(text, "gl_FragColor = color;\n");
}
