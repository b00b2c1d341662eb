/* Interface blocks, default layouts, and the size of a geometry shader's input arrays (GLSL 3.30 section 4.3). */
#include "glsl/compiler.h"

Interface *new_interface(Compiler *c, const char *name, Mode mode)
{
    Interface *interface = ARENA_NEW(c->arena, Interface);
    interface->name = name;
    interface->mode = mode;
    return interface;
}

Symbol *new_instance(Compiler *c, Interface *interface, const char *name)
{
    Type *type = ARENA_NEW(c->arena, Type);
    *type = (Type){.name = interface->name, .base = BASE_STRUCT, .interface = interface};
    Symbol *instance = interface->instance = new_symbol(c, SYMBOL_VARIABLE, name, type);
    instance->mode = interface->mode;
    instance->is_private = true;
    interface->instance_name = name;
    add_global(c, instance);
    return instance;
}

static void resize_input(Compiler *c, Symbol *symbol, Position position)
{
    uint32_t vertices = c->input_vertices, length = symbol->type->length;
    DEMAND(c, length ? length == vertices : symbol->used_length[0] <= vertices, position,
           "`%s` does not fit a primitive of %u vertices", symbol->name, vertices);
    if (!length)
        symbol->type = array_type(c->arena, symbol->type->element, vertices);
}

void size_geometry_input(Compiler *c, Symbol *symbol, Position position)
{
    if (c->unit->stage != STAGE_GEOMETRY || symbol->mode != MODE_INPUT)
        return;
    DEMAND(c, is_array(symbol->type), position, "`%s` must be an array, with an element for each vertex", symbol->name);
    if (!c->input_vertices)
        c->input_vertices = symbol->type->length;
    if (symbol->type->length || c->unit->geometry.input)
        resize_input(c, symbol, position);
}

static void set_once(Compiler *c, uint32_t *setting, const Qualifiers *qualifiers, LayoutId id)
{
    if (!has_layout(qualifiers, id))
        return;
    DEMAND(c, !*setting || *setting == qualifiers->values[id] + 1, qualifiers->position,
           "this layout disagrees with an earlier one");
    *setting = qualifiers->values[id] + 1;
}

static void declare_geometry_layout(Compiler *c, const Qualifiers *qualifiers, Mode mode)
{
    GlslUnit *unit = c->unit;
    Position position = qualifiers->position;
    Topology topology = qualifiers->values[ID_PRIMITIVE];
    bool is_strip = topology == TOPOLOGY_LINE_STRIP || topology == TOPOLOGY_TRIANGLE_STRIP;
    bool fits = topology == TOPOLOGY_POINTS || is_strip == (mode == MODE_OUTPUT);
    allow_layouts(c, qualifiers, (unsigned)fits << ID_PRIMITIVE | (mode == MODE_OUTPUT ? 1U << ID_MAX_VERTICES : 0));
    DEMAND(c, qualifiers->values[ID_MAX_VERTICES] <= GLSL_MAX_GEOMETRY_OUTPUT_VERTICES, position,
           "max_vertices is at most %d", GLSL_MAX_GEOMETRY_OUTPUT_VERTICES);
    set_once(c, &unit->geometry.max_vertices, qualifiers, ID_MAX_VERTICES);
    set_once(c, mode == MODE_OUTPUT ? &unit->geometry.output : &unit->geometry.input, qualifiers, ID_PRIMITIVE);
    if (mode == MODE_OUTPUT)
        return;
    c->input_vertices = topology_vertices(topology);
    for (uint32_t i = 0; i < unit->globals.count; i++)
        if (unit->globals.items[i]->mode == MODE_INPUT && is_array(unit->globals.items[i]->type))
            resize_input(c, unit->globals.items[i], position);
}

static uint32_t layout_or(const Qualifiers *qualifiers, LayoutId id, uint32_t otherwise)
{
    return has_layout(qualifiers, id) ? qualifiers->values[id] : otherwise;
}

static Mode block_mode(Compiler *c, const Qualifiers *qualifiers)
{
    Mode mode = storage_mode(c, qualifiers);
    DEMAND(c,
           !qualifiers->interpolation && !qualifiers->centroid && !qualifiers->invariant && !qualifiers->precision &&
               qualifiers->storage <= TOKEN_UNIFORM,
           qualifiers->position, "only `in`, `out`, `uniform` and a layout apply here");
    return mode;
}

void declare_default_layout(Compiler *c, const Qualifiers *qualifiers)
{
    Mode mode = block_mode(c, qualifiers);
    DEMAND(c, qualifiers->layout, qualifiers->position, "this declares nothing");
    if (mode != MODE_UNIFORM && c->unit->stage == STAGE_GEOMETRY) {
        declare_geometry_layout(c, qualifiers, mode);
        return;
    }
    allow_layouts(c, qualifiers, mode == MODE_UNIFORM ? 1U << ID_PACKING | 1U << ID_ROW_MAJOR : 0);
    c->default_packing = (uint8_t)layout_or(qualifiers, ID_PACKING, c->default_packing);
    c->default_row_major = layout_or(qualifiers, ID_ROW_MAJOR, c->default_row_major);
}

/* A member as it was written, until the instance's name says where it belongs. */
typedef struct Member {
    const Token *name;
    const Type *type;
    Qualifiers qualifiers;
} Member;

typedef LIST(Member) Members;

/* members: qualifiers type NAME array_suffix ("," NAME array_suffix)* ";" */
static void parse_members(Compiler *c, const Qualifiers *block, Members *members, NameMap *names)
{
    Member member;
    Qualifiers *qualifiers = &member.qualifiers;
    parse_qualifiers(c, qualifiers);
    DEMAND(c, !qualifiers->is_const && (!qualifiers->storage || qualifiers->storage == block->storage),
           qualifiers->position, "a member's storage must be that of its block");
    qualifiers->storage = block->storage;
    DEMAND(c, !next_is(c, TOKEN_STRUCT) || !has_feature(c, V120 | ES), c->token->position,
           "a structure cannot be defined inside a block");
    const Type *base = parse_type(c);
    do {
        member.name = expect_token(c, TOKEN_NAME);
        member.type = parse_array_suffix(c, base);
        const char *text = member.name->name->text;
        DEMAND(c, !name_map_get(names, text), member.name->position, "two members are named `%s`", text);
        DEMAND(c, members->count < MAX_MEMBERS, member.name->position, "a block has at most %d members", MAX_MEMBERS);
        name_map_put(c->scratch, names, text, member.name->name);
        LIST_PUSH(c->scratch, *members, member);
    } while (accept_token(c, ','));
    expect_token(c, ';');
}

/* Section 7.1: gl_PerVertex may be declared again, with only the members that the shader uses. */
static void redeclare_per_vertex(Compiler *c, Mode mode, const Members *members, const Token *instance_name,
                                 Position position)
{
    bool is_input = mode == MODE_INPUT;
    DEMAND(c, mode != MODE_UNIFORM && (!is_input || c->unit->stage == STAGE_GEOMETRY), position,
           "this shader has no such gl_PerVertex");
    DEMAND(c, is_input ? instance_name && same_text(instance_name->name->text, "gl_in") : !instance_name, position,
           "gl_PerVertex is named gl_in[] as an input, and has no name as an output");
    DEMAND(c, !c->unit->per_vertex[is_input] && !c->unit->uses_per_vertex[is_input], position,
           "gl_PerVertex must be redeclared once, before any other use of its members");
    if (instance_name) {
        Symbol *instance = find_symbol(c, instance_name->name);
        instance->type = parse_array_suffix(c, instance->type->element);
        size_geometry_input(c, instance, position);
    }
    uint32_t declared = 0;
    for (const Member *member = members->items; member < members->items + members->count; member++) {
        uint32_t bit = 0;
        Symbol *symbol = builtin_per_vertex_member(c, mode, member->name->name->text, &bit);
        DEMAND(c, symbol, member->name->position, "gl_PerVertex has no member `%s`", member->name->name->text);
        reshape_builtin(c, symbol, &member->qualifiers, member->type, member->name->position);
        declared |= bit;
    }
    c->unit->per_vertex[is_input] = declared;
}

static void add_member(Compiler *c, Interface *interface, const Member *member, bool row_major)
{
    Position position = member->name->position;
    check_new_name(c, member->name);
    Symbol *symbol = new_symbol(c, SYMBOL_VARIABLE, member->name->name->text, member->type);
    symbol->mode = interface->mode;
    symbol->interface = interface;
    qualify_variable(c, symbol, &member->qualifiers, position);
    symbol->row_major = layout_or(&member->qualifiers, ID_ROW_MAJOR, row_major);
    DEMAND(c, !is_unsized(symbol->type) || !has_feature(c, ES), position, "`%s` needs a size", symbol->name);
    if (interface->is_array) {
        uint32_t length = interface->instance->type->length;
        symbol->type =
            length ? checked_array_type(c, symbol->type, length, position) : array_type(c->arena, symbol->type, 0);
    }
    if (!interface->instance)
        bind_symbol(c, member->name->name, symbol, position);
    add_global(c, symbol);
    LIST_PUSH(c->arena, interface->members, symbol);
}

static void declare_instance(Compiler *c, Interface *interface, const Token *name)
{
    check_new_name(c, name);
    Symbol *instance = new_instance(c, interface, name->name->text);
    instance->type = parse_array_suffix(c, instance->type);
    interface->is_array = is_array(instance->type);
    DEMAND(c, !is_unsized(instance->type) || (c->unit->stage == STAGE_GEOMETRY && interface->mode == MODE_INPUT),
           name->position, "an array of blocks needs a size");
    size_geometry_input(c, instance, name->position);
    bind_symbol(c, name->name, instance, name->position);
}

/* A block's name may be used again only by a block of another mode. */
static void claim_block_name(Compiler *c, const Token *name, Mode mode)
{
    NameMap *names = &c->block_names[mode - MODE_INPUT];
    const char *text = name->name->text;
    check_new_name(c, name);
    DEMAND(c, !name_map_get(names, text), name->position, "there is already a block named `%s`", text);
    name_map_put(c->scratch, names, text, name->name);
    if (!name->name->symbol || name->name->symbol->kind != SYMBOL_BLOCK)
        bind_symbol(c, name->name, new_symbol(c, SYMBOL_BLOCK, text, &void_type), name->position);
}

/* block: NAME "{" members+ "}" (NAME array_suffix)? ";" */
void parse_interface_block(Compiler *c, const Qualifiers *qualifiers)
{
    Mode mode = block_mode(c, qualifiers);
    Stage stage = c->unit->stage;
    const Token *name = c->token;
    Position position = name->position;
    demand_feature(c, mode == MODE_UNIFORM ? HAS_BLOCKS : V150, position, "this kind of block");
    DEMAND(c, !(mode == MODE_INPUT && stage == STAGE_VERTEX) && !(mode == MODE_OUTPUT && stage == STAGE_FRAGMENT),
           position, "vertex inputs and fragment outputs cannot be blocks");
    allow_layouts(c, qualifiers, mode == MODE_UNIFORM ? 1U << ID_PACKING | 1U << ID_ROW_MAJOR : 0);
    Members members = {0};
    NameMap names = {0};
    c->token += 2;
    do
        parse_members(c, qualifiers, &members, &names);
    while (!accept_token(c, '}'));
    const Token *instance_name = next_is(c, TOKEN_NAME) ? c->token++ : NULL;
    if (same_text(name->name->text, "gl_PerVertex")) {
        redeclare_per_vertex(c, mode, &members, instance_name, position);
    } else {
        claim_block_name(c, name, mode);
        Interface *interface = new_interface(c, name->name->text, mode);
        interface->packing = mode == MODE_UNIFORM ? (uint8_t)layout_or(qualifiers, ID_PACKING, c->default_packing) : 0;
        DEMAND(c, instance_name || mode != MODE_INPUT || stage != STAGE_GEOMETRY, position,
               "a geometry shader's input block must be an array");
        if (instance_name) {
            demand_feature(c, SINCE_150, position, "instance names of blocks");
            declare_instance(c, interface, instance_name);
        }
        bool row_major = mode == MODE_UNIFORM && layout_or(qualifiers, ID_ROW_MAJOR, c->default_row_major);
        for (uint32_t i = 0; i < members.count; i++)
            add_member(c, interface, &members.items[i], row_major);
        LIST_PUSH(c->arena, c->unit->interfaces, interface);
    }
    expect_token(c, ';');
}
