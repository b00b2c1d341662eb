/* The shaders that the tool writes for the stages that the user leaves out.
 *
 * Each is fitted to its neighbour, by the names of the varyings. Their own inputs are fed by name, like anyone's. */
#include "names.h"
#include "source.h"

static const char value_types[] = "float vec2 vec3 vec4";

static const char vertex_head[] = "#version 330 core\n"
                                  "in vec3 clipspace_aPosition, clipspace_aNormal;\n"
                                  "in vec2 clipspace_aUv;\n"
                                  "in vec4 clipspace_aColor;\n"
                                  "uniform mat4 clipspace_mvp, clipspace_model;\n"
                                  "uniform mat3 clipspace_normalMatrix, clipspace_worldNormalMatrix;\n";

/* A vec4 for the varying, or null if its name does not say what it is. */
static const char *varying_value(const Global *varying)
{
    static const char *const values[ARRAY_COUNT + 1] = {
        [ARRAY_POSITION] = "clipspace_model * vec4(clipspace_aPosition, 1.0)",
        [ARRAY_NORMAL] = "vec4(normalize(clipspace_worldNormalMatrix * clipspace_aNormal), 0.0)",
        [ARRAY_UV] = "vec4(clipspace_aUv, 0.0, 1.0)",
        [ARRAY_COLOR] = "clipspace_aColor",
    };
    if (!token_is(varying->type, value_types))
        return NULL;
    if (name_means(varying->name.text, (size_t)varying->name.length, "viewnormal"))
        return "vec4(clipspace_normalMatrix * clipspace_aNormal, 0.0)";
    return values[name_array(varying->name.text, (size_t)varying->name.length)];
}

static bool same_word(Token a, Token b)
{
    return a.length == b.length && strncmp(a.text, b.text, (size_t)a.length) == 0;
}

static bool is_read(const Outline *outline, const Global *varying)
{
    for (const Token *token = outline->tokens; token < outline->tokens + outline->token_count; token++)
        if (token->text != varying->name.text && same_word(*token, varying->name))
            return true;
    return false;
}

/* The branches of an #if may each declare the same varying. */
static bool is_repeat(const Outline *outline, const Global *varying)
{
    for (const Global *earlier = outline->globals; earlier < varying; earlier++)
        if (earlier->storage.length && same_word(earlier->name, varying->name))
            return true;
    return false;
}

static void declare_varying(FILE *out, const char *storage, const Global *varying)
{
    if (varying->interpolation.length)
        fprintf(out, "%.*s ", TOKEN_TEXT(varying->interpolation));
    fprintf(out, "%s %.*s %.*s;\n", storage, TOKEN_TEXT(varying->type), TOKEN_TEXT(varying->name));
}

char *supply_vertex_shader(const Source *next, bool covers_screen, FILE *errors)
{
    char *text, *body;
    size_t size, body_size;
    FILE *out = text_open(&text, &size), *assignments = text_open(&body, &body_size);
    const Outline *outline = &next->outline;
    fputs(vertex_head, out);
    for (size_t i = 0; i < outline->global_count; i++) {
        const Global *varying = &outline->globals[i];
        if (!token_is(varying->storage, "in varying") || is_repeat(outline, varying))
            continue;
        const char *value = varying_value(varying);
        if (value) {
            declare_varying(out, "out", varying);
            fprintf(assignments, "%.*s = %.*s(%s);\n", TOKEN_TEXT(varying->name), TOKEN_TEXT(varying->type), value);
        } else if (!varying->conditional && is_read(outline, varying)) {
            fprintf(errors, "%s: error: nothing writes the input '%.*s'; give a vertex shader that does, with --vert\n",
                    next->path, TOKEN_TEXT(varying->name));
        }
    }
    fclose(assignments);
    fprintf(out, "void main()\n{\n%sgl_Position = %svec4(clipspace_aPosition, 1.0);\n}\n", body,
            covers_screen ? "" : "clipspace_mvp * ");
    fclose(out);
    free(body);
    return text;
}

/* The lights travel with the camera. After a user's stage we know no normal, as it may have moved the vertices: the
 * surface's slope is then found from how its distance changes between pixels. */
static const char fragment_body[] =
    "uniform vec4 clipspace_baseColor;\n"
    "uniform sampler2D clipspace_baseTexture;\n"
    "uniform float clipspace_alphaCutoff, clipspace_isSolid;\n"
    "uniform bool clipspace_isBlended;\n"
    "uniform vec2 clipspace_resolution;\n"
    "uniform mat4 clipspace_projection;\n"
    "out vec4 clipspace_pixel;\n"
    "void main()\n"
    "{\n"
    "    vec4 base = clipspace_baseColor;\n"
    "#ifdef COLOR\n"
    "    base *= COLOR;\n"
    "#endif\n"
    "#if defined(UV) && TEXTURED\n"
    "    base *= texture(clipspace_baseTexture, UV.xy);\n"
    "#endif\n"
    "    vec2 lens = vec2(clipspace_projection[0][0], clipspace_projection[1][1]);\n"
    "    vec3 ray = vec3((2.0 * gl_FragCoord.xy / clipspace_resolution - 1.0) / lens, -1.0);\n"
    "#ifdef NORMAL\n"
    "    vec3 n = NORMAL;\n"
    "#else\n"
    "    vec3 place = ray / gl_FragCoord.w;\n"
    "    vec3 n = clipspace_isSolid * cross(normalize(dFdx(place)), normalize(dFdy(place)));\n"
    "#endif\n"
    "#if CUT_OUT\n"
    "    if (base.a < clipspace_alphaCutoff)\n"
    "        discard;\n"
    "#endif\n"
    "    vec3 lit = base.rgb;\n"
    "    if (dot(n, n) > 0.0) {\n"
    "        vec3 eye = -normalize(ray);\n"
    "        n = normalize(n);\n"
    "        n = dot(n, eye) < -0.2 ? -n : n;\n"
    "        vec3 key = normalize(vec3(-0.45, 0.6, 0.7)), fill = normalize(vec3(0.8, 0.0, 0.5));\n"
    "        lit *= 0.36 + 0.08 * n.y + 0.62 * max(dot(n, key), 0.0) + 0.22 * max(dot(n, fill), 0.0);\n"
    "        lit += 0.14 * pow(max(dot(n, normalize(key + eye)), 0.001), 32.0);\n"
    "    }\n"
    "    clipspace_pixel = vec4(lit, clipspace_isBlended ? base.a : 1.0);\n"
    "}\n";

/* Takes a colour and texture coordinates from the user's stage, if it has outputs with such names. */
static void read_user_varyings(FILE *out, const Outline *previous)
{
    bool found[ARRAY_COUNT + 1] = {0};
    for (size_t i = 0; i < previous->global_count; i++) {
        const Global *varying = &previous->globals[i];
        Array array = name_array(varying->name.text, (size_t)varying->name.length);
        if (!token_is(varying->storage, "out varying") || varying->conditional || found[array])
            continue;
        if (array == ARRAY_COLOR && token_is(varying->type, "vec3 vec4"))
            fprintf(out, "#define COLOR vec4(%.*s%s)\n", TOKEN_TEXT(varying->name),
                    token_is(varying->type, "vec3") ? ", 1.0" : "");
        else if (array == ARRAY_UV && token_is(varying->type, "vec2 vec3 vec4"))
            fprintf(out, "#define UV %.*s\n", TOKEN_TEXT(varying->name));
        else
            continue;
        found[array] = true;
        declare_varying(out, "in", varying);
    }
}

char *supply_fragment_shader(const Source *previous, const Model *model, bool has_own_texture)
{
    bool textured = has_own_texture, colored = false, cut_out = false;
    for (const Mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        textured |= mesh->material.textured;
        colored |= mesh->arrays[ARRAY_COLOR] != NULL;
        cut_out |= mesh->material.alpha == ALPHA_CUT_OUT;
    }
    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    fprintf(out, "#version 330 core\n#define TEXTURED %d\n#define CUT_OUT %d\n", textured, cut_out);
    if (previous)
        read_user_varyings(out, &previous->outline);
    else
        fprintf(out, "in vec3 clipspace_viewNormal;\n#define NORMAL clipspace_viewNormal\n%s%s",
                textured ? "in vec2 clipspace_uv;\n#define UV clipspace_uv\n" : "",
                colored ? "in vec4 clipspace_color;\n#define COLOR clipspace_color\n" : "");
    fputs(fragment_body, out);
    fclose(out);
    return text;
}
