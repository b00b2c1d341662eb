/* Qualifiers: their grammar and order, and which variables may have which (GLSL 3.30 sections 4.3 to 4.7). */
#include "glsl/compiler.h"

enum { HAS_CONVENTIONS = V150 | ARB_COORD_CONVENTIONS, TAKES_NUMBER = UINT8_MAX };

static const struct {
    const char *name;
    uint8_t id, value;
    Features available;
} layout_names[] = {
    {"location", ID_LOCATION, TAKES_NUMBER, HAS_LOCATIONS},
    {"index", ID_INDEX, TAKES_NUMBER, V330 | ARB_EXPLICIT_LOCATION},
    {"max_vertices", ID_MAX_VERTICES, TAKES_NUMBER, V150},
    {"points", ID_PRIMITIVE, TOPOLOGY_POINTS, V150},
    {"lines", ID_PRIMITIVE, TOPOLOGY_LINES, V150},
    {"lines_adjacency", ID_PRIMITIVE, TOPOLOGY_LINES_ADJACENCY, V150},
    {"line_strip", ID_PRIMITIVE, TOPOLOGY_LINE_STRIP, V150},
    {"triangles", ID_PRIMITIVE, TOPOLOGY_TRIANGLES, V150},
    {"triangles_adjacency", ID_PRIMITIVE, TOPOLOGY_TRIANGLES_ADJACENCY, V150},
    {"triangle_strip", ID_PRIMITIVE, TOPOLOGY_TRIANGLE_STRIP, V150},
    {"shared", ID_PACKING, PACKING_SHARED, HAS_BLOCKS},
    {"packed", ID_PACKING, PACKING_PACKED, HAS_BLOCKS},
    {"std140", ID_PACKING, PACKING_STD140, HAS_BLOCKS},
    {"column_major", ID_ROW_MAJOR, false, HAS_BLOCKS},
    {"row_major", ID_ROW_MAJOR, true, HAS_BLOCKS},
    {"origin_upper_left", ID_UPPER_LEFT, true, HAS_CONVENTIONS},
    {"pixel_center_integer", ID_INTEGER_CENTER, true, HAS_CONVENTIONS},
};

/* Desktop GLSL ignores the case of these names. */
static bool is_layout_name(const Compiler *c, const char *text, const char *name)
{
    for (; *name; name++, text++)
        if (*text != *name && !(*name >= 'a' && *text == *name - 0x20 && has_feature(c, DESKTOP)))
            return false;
    return !*text;
}

static size_t find_layout_name(Compiler *c, const Token *name)
{
    Suggestion suggestion = {.wanted = name->name->text};
    for (size_t i = 0; i < COUNT(layout_names); i++) {
        if (is_layout_name(c, suggestion.wanted, layout_names[i].name)) {
            demand_feature(c, layout_names[i].available, name->position, layout_names[i].name);
            return i;
        }
    }
    for (size_t i = 0; i < COUNT(layout_names); i++)
        suggestion_offer(&suggestion, layout_names[i].name);
    REJECT(c, name->position, "`%s` is not a layout qualifier%s", suggestion.wanted,
           suggestion_text(c->scratch, &suggestion));
}

/* layout: "(" NAME ("=" NUMBER)? ("," NAME ("=" NUMBER)?)* ")" */
static void parse_layout(Compiler *c, Qualifiers *qualifiers)
{
    DEMAND(c, !qualifiers->layout, c->token->position, "a declaration has at most one layout(...)");
    expect_token(c, '(');
    do {
        const Token *name = expect_token(c, TOKEN_NAME);
        size_t row = find_layout_name(c, name);
        LayoutId id = layout_names[row].id;
        uint32_t value = layout_names[row].value;
        if (value == TAKES_NUMBER) {
            expect_token(c, '=');
            if (!next_is(c, TOKEN_NUMBER) || !is_integer(number_value(c, c->token, &value)) || value > INT32_MAX)
                reject_token(c, "an integer");
            c->token++;
        }
        DEMAND(c, id != ID_PRIMITIVE || !has_layout(qualifiers, id), name->position,
               "a layout names only one kind of primitive");
        qualifiers->layout |= 1U << id;
        qualifiers->values[id] = value;
    } while (accept_token(c, ','));
    expect_token(c, ')');
}

/* Qualifiers must come in rising order. A layout may be anywhere before `centroid`. */
static int apply_qualifier(Qualifiers *qualifiers, unsigned kind)
{
    if (kind == TOKEN_INVARIANT) {
        qualifiers->invariant = true;
        return 1;
    }
    if (kind <= TOKEN_FLAT) {
        qualifiers->interpolation = (uint8_t)kind;
        return 2;
    }
    if (kind <= TOKEN_CONST) {
        *(kind == TOKEN_CONST ? &qualifiers->is_const : &qualifiers->centroid) = true;
        return 3;
    }
    if (kind <= TOKEN_VARYING) {
        qualifiers->storage = (uint8_t)kind;
        return 4;
    }
    qualifiers->precision = (uint8_t)(PRECISION_LOW + kind - TOKEN_LOWP);
    return 5;
}

void parse_qualifiers(Compiler *c, Qualifiers *qualifiers)
{
    *qualifiers = (Qualifiers){.position = c->token->position};
    for (int rank = 0; c->token->kind >= TOKEN_INVARIANT;) {
        const Token *token = c->token++;
        int next = token->kind == TOKEN_LAYOUT ? 3 : apply_qualifier(qualifiers, token->kind);
        DEMAND(c, next > rank, token->position,
               "`%s` is out of place; the order is invariant, interpolation, storage, precision", token->name->text);
        if (token->kind == TOKEN_LAYOUT)
            parse_layout(c, qualifiers);
        else
            rank = next;
    }
}

void allow_layouts(Compiler *c, const Qualifiers *qualifiers, unsigned layouts)
{
    for (size_t i = 0; qualifiers->layout & ~layouts && i < COUNT(layout_names); i++) {
        LayoutId id = layout_names[i].id;
        bool given = layout_names[i].value == TAKES_NUMBER || layout_names[i].value == qualifiers->values[id];
        DEMAND(c, !given || !has_layout(qualifiers, id) || layouts >> id & 1, qualifiers->position,
               "the layout `%s` does not apply here", layout_names[i].name);
    }
}

void allow_only_precision(Compiler *c, const Qualifiers *qualifiers, const char *what)
{
    DEMAND(c,
           !qualifiers->storage && !qualifiers->interpolation && !qualifiers->is_const && !qualifiers->centroid &&
               !qualifiers->invariant && !qualifiers->layout,
           qualifiers->position, "%s cannot have this qualifier", what);
}

Mode storage_mode(Compiler *c, const Qualifiers *qualifiers)
{
    Position position = qualifiers->position;
    Stage stage = c->unit->stage;
    if (!qualifiers->storage)
        return qualifiers->is_const ? MODE_CONST : MODE_PLAIN;
    DEMAND(c, !qualifiers->is_const, position, "a constant cannot have another storage qualifier");
    DEMAND(c, c->scope == GLOBAL_SCOPE, position, "inputs, outputs and uniforms are declared outside functions");
    switch (qualifiers->storage) {
    case TOKEN_UNIFORM: return MODE_UNIFORM;
    case TOKEN_ATTRIBUTE:
        DEMAND(c, stage == STAGE_VERTEX, position, "only a vertex shader has attributes");
        DEMAND(c, !qualifiers->layout || has_feature(c, V330), position, "a layout needs `in`, not `attribute`");
        return MODE_INPUT;
    case TOKEN_VARYING: return stage == STAGE_FRAGMENT ? MODE_INPUT : MODE_OUTPUT;
    case TOKEN_INOUT: REJECT(c, position, "only parameters can be `inout`");
    default:
        demand_feature(c, SINCE_130 | ARB_EXPLICIT_LOCATION | ARB_COORD_CONVENTIONS, position,
                       "`in` and `out` variables; use `attribute` and `varying`, or a later #version");
        return qualifiers->storage == TOKEN_IN ? MODE_INPUT : MODE_OUTPUT;
    }
}

static bool is_varying(const Compiler *c, Mode mode)
{
    Stage stage = c->unit->stage;
    return (mode == MODE_INPUT && stage != STAGE_VERTEX) || (mode == MODE_OUTPUT && stage != STAGE_FRAGMENT);
}

void make_invariant(Compiler *c, Symbol *symbol, Position position)
{
    bool allowed = symbol->mode == MODE_OUTPUT ? is_varying(c, MODE_OUTPUT) || has_feature(c, V130 | ES)
                                               : is_varying(c, symbol->mode) && !has_feature(c, ES300);
    DEMAND(c, allowed && !(symbol->slot == SLOT_FRONT_FACING && has_feature(c, ES)), position,
           "`%s` cannot be invariant", symbol->name);
    DEMAND(c, !symbol->used, position, "`%s` must be made invariant before it is used", symbol->name);
    symbol->invariant = true;
}

static bool fits_varying(const Compiler *c, const Type *type)
{
    if (!has_feature(c, SINCE_130))
        return without_arrays(type)->base == BASE_FLOAT;
    if (!type_contains(type, BASE_STRUCT))
        return true;
    return has_feature(c, V150) || (has_feature(c, ES300) && type->depth == 1 && !type_contains(type, BASE_ARRAY));
}

/* Whether an input or output may have this type. */
static bool fits_interface(const Compiler *c, Mode mode, const Type *type)
{
    const Type *element = without_arrays(type);
    if (type_contains(type, BASE_BOOL))
        return false;
    if (is_varying(c, mode))
        return fits_varying(c, type);
    if (mode == MODE_OUTPUT)
        return is_plain(element) && !is_matrix(element);
    return is_plain(element) && (element == type || has_feature(c, V150)) &&
           (element->base == BASE_FLOAT || has_feature(c, SINCE_130));
}

static void qualify_interface(Compiler *c, Symbol *symbol, const Qualifiers *qualifiers, Position position)
{
    Stage stage = c->unit->stage;
    const Type *type = symbol->type;
    const char *role = symbol->mode == MODE_INPUT ? "input" : "output";
    DEMAND(c, fits_interface(c, symbol->mode, type), position, "a %s shader's %s cannot be `%s`", stage_name(stage),
           role, TYPE_TEXT(c, type));
    if (is_varying(c, symbol->mode)) {
        allow_layouts(c, qualifiers, 0);
        DEMAND(c, !qualifiers->interpolation || qualifiers->storage != TOKEN_VARYING, position,
               "an interpolation qualifier needs `in` or `out`, not `varying`");
        bool has_integers = type_contains(type, BASE_INT) || type_contains(type, BASE_UINT);
        bool interpolated = stage == STAGE_FRAGMENT || has_feature(c, ES300);
        DEMAND(c, !has_integers || !interpolated || qualifiers->interpolation == TOKEN_FLAT, position,
               "`%s` holds integers, so it must be `flat`", symbol->name);
        return;
    }
    allow_layouts(c, qualifiers, 1U << ID_LOCATION | (stage == STAGE_FRAGMENT ? 1U << ID_INDEX : 0));
    if (has_layout(qualifiers, ID_LOCATION))
        symbol->location = (int32_t)qualifiers->values[ID_LOCATION];
    if (has_layout(qualifiers, ID_INDEX)) {
        DEMAND(c, symbol->location != NO_LOCATION && qualifiers->values[ID_INDEX] < 2, position,
               "an index is 0 or 1, and needs a location");
        symbol->output_index = (uint8_t)qualifiers->values[ID_INDEX];
    }
}

void qualify_variable(Compiler *c, Symbol *symbol, const Qualifiers *qualifiers, Position position)
{
    Mode mode = symbol->mode;
    DEMAND(c, !type_contains(symbol->type, BASE_VOID), position, "`%s` cannot be void", symbol->name);
    DEMAND(c, !type_contains(symbol->type, BASE_SAMPLER) || (mode == MODE_UNIFORM && !symbol->interface), position,
           "a sampler must be a parameter, or a uniform outside any block");
    DEMAND(c, is_varying(c, mode) || (!qualifiers->interpolation && !qualifiers->centroid), position,
           "`%s` is not interpolated, so it cannot have this qualifier", symbol->name);
    if (mode == MODE_INPUT || mode == MODE_OUTPUT)
        qualify_interface(c, symbol, qualifiers, position);
    else
        allow_layouts(c, qualifiers, symbol->interface ? 1U << ID_ROW_MAJOR : 0);
    if (qualifiers->invariant)
        make_invariant(c, symbol, position);
    symbol->interpolation = qualifiers->interpolation;
    symbol->centroid = qualifiers->centroid;
    symbol->precision = settle_precision(c, symbol->type, qualifiers->precision, position);
    symbol->read_only = mode == MODE_CONST || mode == MODE_INPUT || mode == MODE_UNIFORM;
}
