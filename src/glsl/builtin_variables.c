/* The variables, constants and structures whose names begin with gl_ (GLSL 3.30 section 7).
 *
 * Each is a row, and becomes a symbol only when a shader names it. */
#include "glsl/compiler.h"

enum { VERTEX = 1 << STAGE_VERTEX, GEOMETRY = 1 << STAGE_GEOMETRY, FRAGMENT = 1 << STAGE_FRAGMENT };
enum { UNSIZED = -1, UNITS = GLSL_MAX_TEXTURE_COORDS };

typedef struct BuiltinVariable {
    const char *name, *type;
    int16_t length;
    uint8_t stages, mode;
    uint16_t slot;
    Features available;
} BuiltinVariable;

#define PER_VERTEX(name, type, length, slot, available)                                                                \
    {                                                                                                                  \
        name, type, length, VERTEX | GEOMETRY, MODE_OUTPUT, slot, available                                            \
    }
#define ATTRIBUTE(name, type, location)                                                                                \
    {                                                                                                                  \
        name, type, 0, VERTEX, MODE_INPUT, SLOT_ATTRIBUTE + 4 * (location), COMPATIBLE                                 \
    }
#define TEX_COORD(unit) ATTRIBUTE("gl_MultiTexCoord" #unit, "vec4", ATTRIBUTE_TEX_COORD + (unit))
#define STATE(name, type, length)                                                                                      \
    {                                                                                                                  \
        name, type, length, VERTEX | GEOMETRY | FRAGMENT, MODE_UNIFORM, NO_SLOT, COMPATIBLE                            \
    }
#define MATRICES(name, length)                                                                                         \
    STATE(name, "mat4", length), STATE(name "Inverse", "mat4", length), STATE(name "Transpose", "mat4", length),       \
        STATE(name "InverseTranspose", "mat4", length)
#define PLANES(name)                                                                                                   \
    STATE(name "S", "vec4", UNITS), STATE(name "T", "vec4", UNITS), STATE(name "R", "vec4", UNITS),                    \
        STATE(name "Q", "vec4", UNITS)

enum { PER_VERTEX_MEMBERS = 10 }; /* the first rows */

static const BuiltinVariable variables[] = {
    PER_VERTEX("gl_Position", "vec4", 0, SLOT_POSITION, EVERYWHERE),
    PER_VERTEX("gl_PointSize", "float", 0, SLOT_POINT_SIZE, EVERYWHERE),
    PER_VERTEX("gl_ClipDistance", "float", UNSIZED, SLOT_CLIP_DISTANCE, V130),
    PER_VERTEX("gl_ClipVertex", "vec4", 0, NO_SLOT, COMPATIBLE),
    PER_VERTEX("gl_FrontColor", "vec4", 0, NO_SLOT, COMPATIBLE),
    PER_VERTEX("gl_BackColor", "vec4", 0, NO_SLOT, COMPATIBLE),
    PER_VERTEX("gl_FrontSecondaryColor", "vec4", 0, NO_SLOT, COMPATIBLE),
    PER_VERTEX("gl_BackSecondaryColor", "vec4", 0, NO_SLOT, COMPATIBLE),
    PER_VERTEX("gl_TexCoord", "vec4", UNSIZED, NO_SLOT, COMPATIBLE),
    PER_VERTEX("gl_FogFragCoord", "float", 0, NO_SLOT, COMPATIBLE),

    {"gl_VertexID", "int", 0, VERTEX, MODE_INPUT, SLOT_VERTEX_ID, SINCE_130},
    {"gl_InstanceID", "int", 0, VERTEX, MODE_INPUT, SLOT_INSTANCE_ID, SINCE_140 | ARB_DRAW_INSTANCED},
    {"gl_InstanceIDARB", "int", 0, VERTEX, MODE_INPUT, SLOT_INSTANCE_ID, ARB_DRAW_INSTANCED},
    {"gl_PrimitiveIDIn", "int", 0, GEOMETRY, MODE_INPUT, SLOT_PRIMITIVE_ID, V150},
    {"gl_PrimitiveID", "int", 0, GEOMETRY, MODE_OUTPUT, SLOT_PRIMITIVE_ID, V150},
    {"gl_Layer", "int", 0, GEOMETRY, MODE_OUTPUT, SLOT_LAYER, V150},
    {"gl_FragCoord", "vec4", 0, FRAGMENT, MODE_INPUT, SLOT_FRAG_COORD, EVERYWHERE},
    {"gl_FrontFacing", "bool", 0, FRAGMENT, MODE_INPUT, SLOT_FRONT_FACING, EVERYWHERE},
    {"gl_PointCoord", "vec2", 0, FRAGMENT, MODE_INPUT, SLOT_POINT_COORD, EVERYWHERE},
    {"gl_PrimitiveID", "int", 0, FRAGMENT, MODE_INPUT, SLOT_PRIMITIVE_ID, V150},
    {"gl_ClipDistance", "float", UNSIZED, FRAGMENT, MODE_INPUT, NO_SLOT, V130},
    {"gl_Color", "vec4", 0, FRAGMENT, MODE_INPUT, NO_SLOT, COMPATIBLE},
    {"gl_SecondaryColor", "vec4", 0, FRAGMENT, MODE_INPUT, NO_SLOT, COMPATIBLE},
    {"gl_TexCoord", "vec4", UNSIZED, FRAGMENT, MODE_INPUT, NO_SLOT, COMPATIBLE},
    {"gl_FogFragCoord", "float", 0, FRAGMENT, MODE_INPUT, NO_SLOT, COMPATIBLE},
    {"gl_FragColor", "vec4", 0, FRAGMENT, MODE_OUTPUT, SLOT_COLOR, BEFORE_ES300},
    {"gl_FragData", "vec4", GLSL_MAX_DRAW_BUFFERS, FRAGMENT, MODE_OUTPUT, SLOT_COLOR, BEFORE_ES300},
    {"gl_FragDepth", "float", 0, FRAGMENT, MODE_OUTPUT, SLOT_FRAG_DEPTH, DESKTOP | ES300},
    {"gl_FragDepthEXT", "float", 0, FRAGMENT, MODE_OUTPUT, SLOT_FRAG_DEPTH, EXT_FRAG_DEPTH},
    {"gl_DepthRange", "gl_DepthRangeParameters", 0, VERTEX | GEOMETRY | FRAGMENT, MODE_UNIFORM, NO_SLOT, EVERYWHERE},

    ATTRIBUTE("gl_Vertex", "vec4", ATTRIBUTE_VERTEX),
    ATTRIBUTE("gl_Normal", "vec3", ATTRIBUTE_NORMAL),
    ATTRIBUTE("gl_Color", "vec4", ATTRIBUTE_COLOR),
    ATTRIBUTE("gl_SecondaryColor", "vec4", ATTRIBUTE_SECONDARY_COLOR),
    ATTRIBUTE("gl_FogCoord", "float", ATTRIBUTE_FOG_COORD),
    TEX_COORD(0),
    TEX_COORD(1),
    TEX_COORD(2),
    TEX_COORD(3),
    TEX_COORD(4),
    TEX_COORD(5),
    TEX_COORD(6),
    TEX_COORD(7),
    MATRICES("gl_ModelViewMatrix", 0),
    MATRICES("gl_ProjectionMatrix", 0),
    MATRICES("gl_ModelViewProjectionMatrix", 0),
    MATRICES("gl_TextureMatrix", UNITS),
    STATE("gl_NormalMatrix", "mat3", 0),
    STATE("gl_NormalScale", "float", 0),
    STATE("gl_ClipPlane", "vec4", GLSL_MAX_CLIP_DISTANCES),
    STATE("gl_Point", "gl_PointParameters", 0),
    STATE("gl_FrontMaterial", "gl_MaterialParameters", 0),
    STATE("gl_BackMaterial", "gl_MaterialParameters", 0),
    STATE("gl_LightSource", "gl_LightSourceParameters", GLSL_MAX_LIGHTS),
    STATE("gl_LightModel", "gl_LightModelParameters", 0),
    STATE("gl_FrontLightModelProduct", "gl_LightModelProducts", 0),
    STATE("gl_BackLightModelProduct", "gl_LightModelProducts", 0),
    STATE("gl_FrontLightProduct", "gl_LightProducts", GLSL_MAX_LIGHTS),
    STATE("gl_BackLightProduct", "gl_LightProducts", GLSL_MAX_LIGHTS),
    STATE("gl_TextureEnvColor", "vec4", UNITS),
    PLANES("gl_EyePlane"),
    PLANES("gl_ObjectPlane"),
    STATE("gl_Fog", "gl_FogParameters", 0),
};

/* Among the words, a type applies to the fields that follow it. */
static const struct {
    const char *name, *words;
    Features available;
} structures[] = {
    {"gl_DepthRangeParameters", "float near far diff", EVERYWHERE},
    {"gl_PointParameters",
     "float size sizeMin sizeMax fadeThresholdSize distanceConstantAttenuation distanceLinearAttenuation "
     "distanceQuadraticAttenuation",
     COMPATIBLE},
    {"gl_MaterialParameters", "vec4 emission ambient diffuse specular float shininess", COMPATIBLE},
    {"gl_LightSourceParameters",
     "vec4 ambient diffuse specular position halfVector vec3 spotDirection float spotExponent spotCutoff "
     "spotCosCutoff constantAttenuation linearAttenuation quadraticAttenuation",
     COMPATIBLE},
    {"gl_LightModelParameters", "vec4 ambient", COMPATIBLE},
    {"gl_LightModelProducts", "vec4 sceneColor", COMPATIBLE},
    {"gl_LightProducts", "vec4 ambient diffuse specular", COMPATIBLE},
    {"gl_FogParameters", "vec4 color float density start end scale", COMPATIBLE},
};

static const struct {
    const char *name;
    uint32_t value;
    Features available;
} constants[] = {
    {"gl_MaxVertexAttribs", GLSL_MAX_VERTEX_ATTRIBS, EVERYWHERE},
    {"gl_MaxVertexTextureImageUnits", GLSL_MAX_TEXTURE_UNITS, EVERYWHERE},
    {"gl_MaxCombinedTextureImageUnits", GLSL_MAX_COMBINED_TEXTURE_UNITS, EVERYWHERE},
    {"gl_MaxTextureImageUnits", GLSL_MAX_TEXTURE_UNITS, EVERYWHERE},
    {"gl_MaxDrawBuffers", GLSL_MAX_DRAW_BUFFERS, EVERYWHERE},
    {"gl_MaxVertexUniformComponents", GLSL_MAX_UNIFORM_COMPONENTS, DESKTOP},
    {"gl_MaxFragmentUniformComponents", GLSL_MAX_UNIFORM_COMPONENTS, DESKTOP},
    {"gl_MaxVaryingFloats", GLSL_MAX_VARYING_COMPONENTS, DESKTOP},
    {"gl_MaxVaryingComponents", GLSL_MAX_VARYING_COMPONENTS, V130},
    {"gl_MaxClipDistances", GLSL_MAX_CLIP_DISTANCES, V130},
    {"gl_MinProgramTexelOffset", (uint32_t)GLSL_MIN_TEXEL_OFFSET, SINCE_130},
    {"gl_MaxProgramTexelOffset", GLSL_MAX_TEXEL_OFFSET, SINCE_130},
    {"gl_MaxVertexOutputComponents", GLSL_MAX_VARYING_COMPONENTS, V150},
    {"gl_MaxGeometryInputComponents", GLSL_MAX_VARYING_COMPONENTS, V150},
    {"gl_MaxGeometryOutputComponents", GLSL_MAX_VARYING_COMPONENTS, V150},
    {"gl_MaxFragmentInputComponents", GLSL_MAX_VARYING_COMPONENTS, V150},
    {"gl_MaxGeometryVaryingComponents", GLSL_MAX_VARYING_COMPONENTS, V150},
    {"gl_MaxGeometryTextureImageUnits", GLSL_MAX_TEXTURE_UNITS, V150},
    {"gl_MaxGeometryOutputVertices", GLSL_MAX_GEOMETRY_OUTPUT_VERTICES, V150},
    {"gl_MaxGeometryTotalOutputComponents", GLSL_MAX_GEOMETRY_TOTAL_OUTPUT_COMPONENTS, V150},
    {"gl_MaxGeometryUniformComponents", GLSL_MAX_UNIFORM_COMPONENTS, V150},
    {"gl_MaxVertexUniformVectors", GLSL_MAX_UNIFORM_COMPONENTS / 4, ES},
    {"gl_MaxFragmentUniformVectors", GLSL_MAX_UNIFORM_COMPONENTS / 4, ES},
    {"gl_MaxVaryingVectors", GLSL_MAX_VARYING_COMPONENTS / 4, ES100},
    {"gl_MaxVertexOutputVectors", GLSL_MAX_VARYING_COMPONENTS / 4, ES300},
    {"gl_MaxFragmentInputVectors", GLSL_MAX_VARYING_COMPONENTS / 4, ES300},
    {"gl_MaxLights", GLSL_MAX_LIGHTS, COMPATIBLE},
    {"gl_MaxClipPlanes", GLSL_MAX_CLIP_DISTANCES, COMPATIBLE},
    {"gl_MaxTextureUnits", UNITS, COMPATIBLE},
    {"gl_MaxTextureCoords", UNITS, COMPATIBLE},
};

static const Type *structure_from(Compiler *c, const char *name, const char *words)
{
    LIST(Field) fields = {0};
    const Type *type = NULL;
    for (size_t length = 0; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        const char *word = arena_string(c->arena, words, length);
        Features available = 0;
        const Type *named = basic_type_named(word, &available);
        if (named)
            type = named;
        else
            LIST_PUSH(c->arena, fields, (Field){.name = word, .type = type});
    }
    return struct_type(c->arena, name, fields.items, fields.count);
}

static bool is_offered(const Compiler *c, const BuiltinVariable *row)
{
    return has_feature(c, row->available) && row->stages >> c->unit->stage & 1;
}

static Symbol *new_variable(Compiler *c, const BuiltinVariable *row, Mode mode)
{
    Features available = 0;
    const Type *type = basic_type_named(row->type, &available);
    type = type ? type : find_symbol(c, name_of(c, row->type))->type;
    if (row->length)
        type = array_type(c->arena, type, row->length == UNSIZED ? 0 : (uint32_t)row->length);
    Symbol *symbol = new_symbol(c, SYMBOL_VARIABLE, row->name, type);
    symbol->built_in = true;
    symbol->mode = mode;
    symbol->read_only = mode != MODE_OUTPUT;
    symbol->slot = row->slot;
    add_global(c, symbol);
    return symbol;
}

static Symbol *new_geometry_inputs(Compiler *c)
{
    Interface *interface = new_interface(c, "gl_PerVertex", MODE_INPUT);
    interface->is_array = true;
    Symbol *instance = new_instance(c, interface, "gl_in");
    uint32_t vertices = c->unit->geometry.input ? c->input_vertices : 0;
    instance->type = array_type(c->arena, instance->type, vertices);
    for (const BuiltinVariable *row = variables; row < variables + PER_VERTEX_MEMBERS; row++) {
        if (has_feature(c, row->available)) {
            Symbol *member = new_variable(c, row, MODE_INPUT);
            member->type = array_type(c->arena, member->type, vertices);
            member->interface = interface;
            LIST_PUSH(c->arena, interface->members, member);
        }
    }
    return instance;
}

static Symbol *new_builtin(Compiler *c, const char *name)
{
    for (const BuiltinVariable *row = variables; row < variables + COUNT(variables); row++)
        if (is_offered(c, row) && same_text(name + 3, row->name + 3))
            return new_variable(c, row, row->mode);
    for (size_t i = 0; i < COUNT(constants); i++) {
        if (has_feature(c, constants[i].available) && same_text(name, constants[i].name)) {
            Symbol *symbol = new_symbol(c, SYMBOL_VARIABLE, name, scalar_type(BASE_INT));
            symbol->mode = MODE_CONST;
            symbol->read_only = true;
            symbol->value = &constants[i].value;
            return symbol;
        }
    }
    for (size_t i = 0; i < COUNT(structures); i++)
        if (has_feature(c, structures[i].available) && same_text(name, structures[i].name))
            return new_symbol(c, SYMBOL_TYPE, name, structure_from(c, name, structures[i].words));
    return c->unit->stage == STAGE_GEOMETRY && same_text(name, "gl_in") ? new_geometry_inputs(c) : NULL;
}

Symbol *builtin_symbol(Compiler *c, Name *name)
{
    name->symbol = new_builtin(c, name->text);
    return name->symbol;
}

void suggest_builtin_variables(Compiler *c, Suggestion *suggestion)
{
    for (const BuiltinVariable *row = variables; row < variables + COUNT(variables); row++)
        if (is_offered(c, row))
            suggestion_offer(suggestion, row->name);
    for (size_t i = 0; i < COUNT(constants); i++)
        if (has_feature(c, constants[i].available))
            suggestion_offer(suggestion, constants[i].name);
}

/* Its bit among the members of gl_PerVertex, or 0. */
static uint32_t per_vertex_bit(const Compiler *c, const Symbol *symbol)
{
    for (unsigned i = 0; c->unit->stage != STAGE_FRAGMENT && i < PER_VERTEX_MEMBERS; i++)
        if (symbol->name == variables[i].name)
            return 1U << i;
    return 0;
}

Symbol *builtin_per_vertex_member(Compiler *c, Mode mode, const char *name, uint32_t *bit)
{
    Symbol *symbol = NULL;
    if (mode == MODE_OUTPUT) {
        symbol = find_symbol(c, name_of(c, name));
    } else {
        const Interface *inputs = find_symbol(c, name_of(c, "gl_in"))->type->element->interface;
        for (uint32_t i = 0; i < inputs->members.count; i++)
            symbol = same_text(inputs->members.items[i]->name, name) ? inputs->members.items[i] : symbol;
    }
    *bit = symbol ? per_vertex_bit(c, symbol) : 0;
    return *bit ? symbol : NULL;
}

void check_builtin_use(Compiler *c, const Symbol *symbol, Position position)
{
    uint32_t bit = per_vertex_bit(c, symbol);
    if (!bit)
        return;
    bool is_input = symbol->mode == MODE_INPUT;
    uint32_t declared = c->unit->per_vertex[is_input];
    DEMAND(c, !declared || declared & bit, position, "gl_PerVertex was redeclared without `%s`", symbol->name);
    c->unit->uses_per_vertex[is_input] = true;
}

void reshape_builtin(Compiler *c, Symbol *symbol, const Qualifiers *qualifiers, const Type *type, Position position)
{
    bool per_vertex = symbol->interface;
    const Type *own = per_vertex ? symbol->type->element : symbol->type;
    if (is_unsized(own) && is_array(type) && own->element == type->element) {
        DEMAND(c, type->length <= MAX_BUILTIN_ARRAY, position, "`%s` has at most %d elements", symbol->name,
               MAX_BUILTIN_ARRAY);
        DEMAND(c, !type->length || type->length >= symbol->used_length[per_vertex], position,
               "`%s` has already been indexed beyond this size", symbol->name);
        symbol->type = per_vertex ? array_type(c->arena, type, symbol->type->length) : type;
    } else {
        DEMAND(c, types_equal(own, type), position, "`%s` is `%s`", symbol->name, TYPE_TEXT(c, own));
    }
    allow_layouts(c, qualifiers, symbol->slot == SLOT_FRAG_COORD ? 1U << ID_UPPER_LEFT | 1U << ID_INTEGER_CENTER : 0);
    if (qualifiers->invariant)
        make_invariant(c, symbol, position);
    symbol->interpolation = qualifiers->interpolation;
    symbol->centroid = qualifiers->centroid;
}

static void redeclare_coordinates(Compiler *c, const Symbol *symbol, const Qualifiers *qualifiers, Position position)
{
    unsigned layout = COORD_REDECLARED | (has_layout(qualifiers, ID_UPPER_LEFT) ? COORD_UPPER_LEFT : 0) |
                      (has_layout(qualifiers, ID_INTEGER_CENTER) ? COORD_INTEGER : 0);
    demand_feature(c, V150 | ARB_COORD_CONVENTIONS, position, "redeclarations of gl_FragCoord");
    DEMAND(c, c->unit->coord_layout ? c->unit->coord_layout == layout : !symbol->used, position,
           "gl_FragCoord must be redeclared before it is used, and the same way each time");
    c->unit->coord_layout = layout;
}

void redeclare_builtin(Compiler *c, Symbol *symbol, const Qualifiers *qualifiers, const Type *type, Position position)
{
    bool is_color = symbol->slot == NO_SLOT && symbol->mode != MODE_UNIFORM && strstr(symbol->name, "Color");
    if (symbol->slot == SLOT_FRAG_COORD)
        redeclare_coordinates(c, symbol, qualifiers, position);
    else
        DEMAND(c, is_unsized(symbol->type) || (is_color && has_feature(c, V130)), position, "`%s` cannot be redeclared",
               symbol->name);
    DEMAND(c, storage_mode(c, qualifiers) == symbol->mode, position, "`%s` must keep its storage qualifier",
           symbol->name);
    DEMAND(c, !per_vertex_bit(c, symbol) || !c->unit->per_vertex[false], position,
           "`%s` belongs in the redeclaration of gl_PerVertex", symbol->name);
    check_builtin_use(c, symbol, position);
    reshape_builtin(c, symbol, qualifiers, type, position);
}
