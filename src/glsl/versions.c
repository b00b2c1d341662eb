/* #version and #extension: the directives that decide a shader's features. */
#include "glsl/preprocess.h"

static const struct {
    unsigned number;
    Features features;
} versions[] = {
    {100, ES100},
    {300, ES300},
    {110, DESKTOP},
    {120, DESKTOP | V120},
    {130, DESKTOP | V120 | V130},
    {140, DESKTOP | V120 | V130 | V140},
    {150, DESKTOP | V120 | V130 | V140 | V150},
    {330, DESKTOP | V120 | V130 | V140 | V150 | V330},
};

static const struct {
    const char *name;
    Features offered_in, adds;
} extensions[] = {
    {"GL_ARB_compatibility", DESKTOP, ARB_COMPATIBILITY},
    {"GL_ARB_draw_buffers", DESKTOP, 0},
    {"GL_ARB_draw_instanced", DESKTOP, ARB_DRAW_INSTANCED},
    {"GL_ARB_explicit_attrib_location", DESKTOP, ARB_EXPLICIT_LOCATION},
    {"GL_ARB_fragment_coord_conventions", DESKTOP, ARB_COORD_CONVENTIONS},
    {"GL_ARB_shader_bit_encoding", DESKTOP, ARB_BIT_ENCODING},
    {"GL_ARB_shader_texture_lod", DESKTOP, ARB_TEXTURE_LOD},
    {"GL_ARB_texture_multisample", DESKTOP, ARB_MULTISAMPLE},
    {"GL_ARB_texture_rectangle", DESKTOP, ARB_RECTANGLE},
    {"GL_ARB_uniform_buffer_object", DESKTOP, ARB_UNIFORM_BLOCKS},
    {"GL_EXT_debug_printf", EVERYWHERE, EXT_DEBUG_PRINTF},
    {"GL_EXT_texture_array", DESKTOP, EXT_TEXTURE_ARRAY},
    {"GL_EXT_draw_buffers", ES100 | UNVERSIONED, 0},
    {"GL_EXT_frag_depth", ES100 | UNVERSIONED, EXT_FRAG_DEPTH},
    {"GL_EXT_shader_texture_lod", ES100 | UNVERSIONED, EXT_TEXTURE_LOD},
    {"GL_EXT_shadow_samplers", ES100, EXT_SHADOW_SAMPLERS},
    {"GL_OES_standard_derivatives", ES100 | UNVERSIONED, OES_DERIVATIVES},
    {"GL_OES_texture_3D", ES100, OES_TEXTURE_3D},
};

static bool is_offered(const Compiler *c, size_t extension)
{
    return has_feature(c, extensions[extension].offered_in) &&
           (extensions[extension].adds != ARB_COMPATIBILITY || c->api == GLSL_API_COMPATIBILITY);
}

bool is_extension_macro(const Compiler *c, const char *name)
{
    for (size_t i = 0; i < COUNT(extensions); i++)
        if (same_text(name, extensions[i].name))
            return is_offered(c, i);
    return (same_text(name, "GL_ES") && has_feature(c, ES)) ||
           (same_text(name, "GL_FRAGMENT_PRECISION_HIGH") && has_feature(c, V130 | ES)) ||
           (same_text(name, "GL_core_profile") && has_feature(c, V150) && !has_feature(c, LEGACY)) ||
           (same_text(name, "GL_compatibility_profile") && has_feature(c, V150) && has_feature(c, LEGACY));
}

static void choose_version(Compiler *c, unsigned number, bool compatibility)
{
    GlslUnit *unit = c->unit;
    unit->version = number;
    unit->features = 0;
    for (size_t i = 0; i < COUNT(versions); i++)
        if (versions[i].number == number)
            unit->features = versions[i].features;
    if (!has_feature(c, DESKTOP))
        return;
    unit->features |= ARB_RECTANGLE; /* programs have long used it without asking */
    if (number < 140 || compatibility || (number == 140 && c->api == GLSL_API_COMPATIBILITY))
        unit->features |= LEGACY;
}

/* version: NUMBER ("core" | "compatibility" | "es")? */
void set_version(Preprocessor *p, const Token *tokens)
{
    Compiler *c = p->c;
    bool es_only = c->api == GLSL_API_ES;
    if (!tokens) {
        choose_version(c, es_only ? 100 : 110, false);
        c->unit->features |= es_only ? 0 : UNVERSIONED;
        return;
    }
    uint32_t number = 0;
    DEMAND(c, tokens->kind == TOKEN_NUMBER && number_value(c, tokens, &number)->base == BASE_INT, tokens->position,
           "expected a version number");
    const Token *profile = tokens + 1;
    bool es = is_word(profile, "es"), compatibility = is_word(profile, "compatibility");
    choose_version(c, number, compatibility);
    DEMAND(c, has_feature(c, es_only ? ES : EVERYWHERE) && es == (number == 300), tokens->position,
           "GLSL version %u%s is not supported; the versions are %s100 and 300 es", number, es ? " es" : "",
           es_only ? "" : "110, 120, 130, 140, 150, 330, ");
    bool has_profile = es || (has_feature(c, V150) && (compatibility || is_word(profile, "core")));
    expect_line_end(c, profile + has_profile);
    DEMAND(c, !compatibility || c->api == GLSL_API_COMPATIBILITY, profile->position,
           "the compatibility profile needs a compatibility context");
}

/* extension: (NAME | "all") ":" ("require" | "enable" | "warn" | "disable") */
void set_extension(Preprocessor *p, const Token *tokens)
{
    Compiler *c = p->c;
    DEMAND(c, tokens[0].kind == TOKEN_NAME && tokens[1].kind == ':', tokens->position,
           "expected `#extension NAME : BEHAVIOR`");
    DEMAND(c, !p->seen_code || !has_feature(c, ES), tokens->position, "#extension must come before any code");
    const Token *behavior = &tokens[2];
    bool required = is_word(behavior, "require"), disabled = is_word(behavior, "disable");
    bool all = is_word(tokens, "all"), found = all;
    DEMAND(c, disabled || is_word(behavior, "warn") || (!all && (required || is_word(behavior, "enable"))),
           behavior->position, "expected %s`warn` or `disable`", all ? "" : "`require`, `enable`, ");
    expect_line_end(c, behavior + 1);
    for (size_t i = 0; i < COUNT(extensions); i++) {
        if ((all || is_word(tokens, extensions[i].name)) && is_offered(c, i)) {
            found = true;
            c->unit->features &= ~extensions[i].adds;
            c->unit->features |= disabled ? 0 : extensions[i].adds;
        }
    }
    DEMAND(c, found || !required, tokens->position, "the extension %s is not supported", tokens->name->text);
    if (!found)
        WARN(c, tokens->position, "the extension %s is not supported", tokens->name->text);
}
