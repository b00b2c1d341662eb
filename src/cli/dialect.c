/* WebGL, three.js, glslViewer and Shadertoy shaders, as the desktop GLSL that any driver takes.
 *
 * GLSL 3.30's compatibility profile holds both WebGL languages, so nothing is rewritten. We change the version,
 * put declarations ahead of the code, and end them with #line, so that errors keep the user's line numbers.
 * A shader that names a desktop version goes through untouched. */
#include "names.h"
#include "source.h"

typedef struct Declaration {
    const char *type, *name, *suffix;
} Declaration;

/* Declared whether used or not, so that the compiler can suggest one for a misspelling. */
static const Declaration three_attributes[] = {
    {"in vec3", "position", ""}, {"in vec3", "normal", ""}, {"in vec2", "uv", ""}, {"in vec3", "color", ""}, {0},
};

static const Declaration three_uniforms[] = {
    {"uniform mat4", "modelMatrix", ""},
    {"uniform mat4", "viewMatrix", ""},
    {"uniform mat4", "projectionMatrix", ""},
    {"uniform mat4", "modelViewMatrix", ""},
    {"uniform mat3", "normalMatrix", ""},
    {"uniform vec3", "cameraPosition", ""},
    {0},
};

static const Declaration toy_uniforms[] = {
    {"uniform vec3", "iResolution", ""},
    {"uniform float", "iTime", ""},
    {"uniform float", "iGlobalTime", ""},
    {"uniform float", "iTimeDelta", ""},
    {"uniform float", "iFrameRate", ""},
    {"uniform int", "iFrame", ""},
    {"uniform vec4", "iMouse", ""},
    {"uniform vec4", "iDate", ""},
    {"uniform float", "iChannelTime", "[4]"},
    {"uniform vec3", "iChannelResolution", "[4]"},
    {"uniform sampler2D", "iChannel0", ""},
    {"uniform sampler2D", "iChannel1", ""},
    {"uniform sampler2D", "iChannel2", ""},
    {"uniform sampler2D", "iChannel3", ""},
    {0},
};

/* Shadertoy ignores alpha. */
static const char toy_main[] = "\nout vec4 clipspace_pixel;\n"
                               "void main()\n"
                               "{\n"
                               "    vec4 clipspace_image = vec4(0.0, 0.0, 0.0, 1.0);\n"
                               "    mainImage(clipspace_image, gl_FragCoord.xy);\n"
                               "    clipspace_pixel = vec4(clipspace_image.xyz, 1.0);\n"
                               "}\n";

/* WebGL 1's extensions are all part of the desktop language, under these names. */
static const char webgl_extensions[] =
    "GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth GL_EXT_draw_buffers";
static const char *const extension_names[][2] = {
    {"gl_FragDepthEXT", "gl_FragDepth"},         {"texture2DLodEXT", "textureLod"},
    {"textureCubeLodEXT", "textureLod"},         {"texture2DProjLodEXT", "textureProjLod"},
    {"texture2DGradEXT", "textureGrad"},         {"textureCubeGradEXT", "textureGrad"},
    {"texture2DProjGradEXT", "textureProjGrad"},
};

/* Words that a WebGL 1 shader may use as names, and a desktop one may not. */
static const char desktop_keywords[] = "active case centroid common filter layout noperspective partition smooth";
static const char common_types[] = "void bool int float vec2 vec3 vec4 ivec2 ivec3 ivec4 mat2 mat3 mat4 sampler2D";

bool source_is_toy(const Source *source)
{
    return outline_mentions(&source->outline, "mainImage") && !outline_declares(&source->outline, "main");
}

static void declare_missing(FILE *out, const Outline *outline, const Declaration *declarations)
{
    for (const Declaration *next = declarations; next->name; next++)
        if (!outline_declares(outline, next->name))
            fprintf(out, "%s %s%s;\n", next->type, next->name, next->suffix);
}

static void rename_words(FILE *out, const Outline *outline)
{
    for (size_t i = 0; i < COUNT(extension_names); i++)
        if (outline_mentions(outline, extension_names[i][0]))
            fprintf(out, "#define %s %s\n", extension_names[i][0], extension_names[i][1]);
    for (size_t i = 1; i < outline->token_count; i++) {
        Token word = outline->tokens[i];
        if (token_is(word, desktop_keywords) && token_is(outline->tokens[i - 1], common_types))
            fprintf(out, "#define %.*s " RENAMED_PREFIX "%.*s\n", TOKEN_TEXT(word), TOKEN_TEXT(word));
    }
}

/* Copies what precedes the body, without #version and WebGL's #extension lines. Returns the body's line number. */
static int copy_header(FILE *out, const Source *source)
{
    const Outline *outline = &source->outline;
    const char *copied = source->text;
    for (size_t i = 0; i + 2 < outline->token_count && outline->tokens[i].text < outline->body; i++) {
        const Token *token = &outline->tokens[i];
        bool is_webgl = token_is(token[1], "extension") && token_is(token[2], webgl_extensions);
        if (!token->starts_directive || !(is_webgl || token_is(token[1], "version")))
            continue;
        fwrite(copied, 1, (size_t)(token->text - copied), out);
        copied = token->text + strcspn(token->text, "/\n");
    }
    fwrite(copied, 1, (size_t)(outline->body - copied), out);
    int line = 1;
    for (const char *at = source->text; at < outline->body; at++)
        line += *at == '\n';
    return line;
}

char *source_translate(const Source *source, Stage stage)
{
    const Outline *outline = &source->outline;
    bool is_toy = stage == STAGE_FRAGMENT && source_is_toy(source);
    if (outline->version && !(outline->is_embedded && outline->version <= 300) && !is_toy)
        return format_text("%s", source->text);

    char *text;
    size_t size;
    FILE *out = text_open(&text, &size);
    fputs("#version 330 compatibility\n#line 1\n", out);
    int body_line = copy_header(out, source);
    fputc('\n', out);
    rename_words(out, outline);
    if (is_toy)
        declare_missing(out, outline, toy_uniforms);
    else if (!outline->version)
        declare_missing(out, outline, three_uniforms);
    if (!outline->version && stage == STAGE_VERTEX)
        declare_missing(out, outline, three_attributes);
    fprintf(out, "#line %d\n%s%s", body_line, outline->body, is_toy ? toy_main : "");
    fclose(out);
    return text;
}
