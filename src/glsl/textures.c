/* The texture functions (GLSL 3.30 section 8.7). Their names are built from a few words, which say what they do:
 *
 *   ("texture" | "shadow") TARGET? "Proj"? ("Lod" | "Grad")? "Offset"? ("ARB" | "EXT")?
 *   "texelFetch" "Offset"?  |  "textureSize"
 *
 * The sampler's type gives the rest of the signature. */
#include "glsl/builtins.h"
#include "glsl/linker.h"

typedef struct TextureName {
    TextureFunction function;
    const Type *sampler; /* for the old names, which have a target in them */
    Features suffix;     /* the extensions that the ending asks for, or 0 */
} TextureName;

/* The coordinates that have gradients and offsets; an array has one more. */
static unsigned dimensions(const Type *sampler)
{
    static const uint8_t counts[TEXTURE_TARGET_COUNT] = {
        [TEXTURE_1D] = 1, [TEXTURE_1D_ARRAY] = 1, [TEXTURE_BUFFER] = 1, [TEXTURE_3D] = 3, [TEXTURE_CUBE] = 3};
    return counts[sampler->target] ? counts[sampler->target] : 2;
}

static bool is_layered(const Type *sampler)
{
    return sampler->target == TEXTURE_1D_ARRAY || sampler->target == TEXTURE_2D_ARRAY ||
           sampler->target == TEXTURE_2D_MULTISAMPLE_ARRAY;
}

static bool is_filtered(const Type *sampler)
{
    return sampler->target < TEXTURE_BUFFER;
}

static bool has_levels(const Type *sampler)
{
    return is_filtered(sampler) && sampler->target != TEXTURE_RECTANGLE;
}

static bool take_word(const char **text, const char *word)
{
    size_t length = strlen(word);
    bool found = !strncmp(*text, word, length);
    *text += found ? length : 0;
    return found;
}

static const Type *take_target(const char **text, bool shadow)
{
    static const struct {
        const char *word;
        TextureTarget target;
    } targets[] = {{"1DArray", TEXTURE_1D_ARRAY},
                   {"2DArray", TEXTURE_2D_ARRAY},
                   {"2DRect", TEXTURE_RECTANGLE},
                   {"1D", TEXTURE_1D},
                   {"2D", TEXTURE_2D},
                   {"3D", TEXTURE_3D},
                   {"Cube", TEXTURE_CUBE}};
    for (size_t i = 0; i < COUNT(targets); i++) {
        const char *rest = *text;
        const Type *type = take_word(&rest, targets[i].word) ? sampler_type(targets[i].target, shadow) : NULL;
        if (type) {
            *text = rest;
            return type;
        }
    }
    return NULL;
}

static bool parse_texture_name(const char *text, TextureName *name)
{
    *name = (TextureName){0};
    TextureFunction *function = &name->function;
    bool shadow = take_word(&text, "shadow");
    if (!shadow && take_word(&text, "textureSize")) {
        function->kind = SAMPLE_SIZE;
        return !*text;
    }
    if (!shadow && take_word(&text, "texelFetch")) {
        function->kind = SAMPLE_FETCH;
    } else {
        if (!shadow && !take_word(&text, "texture"))
            return false;
        name->sampler = take_target(&text, shadow);
        function->projects = take_word(&text, "Proj");
        function->kind = take_word(&text, "Lod") ? SAMPLE_LOD : take_word(&text, "Grad") ? SAMPLE_GRADIENT : 0;
    }
    if (!name->sampler)
        function->offsets = take_word(&text, "Offset");
    else if (take_word(&text, "EXT"))
        name->suffix = shadow ? EXT_SHADOW_SAMPLERS : EXT_TEXTURE_LOD;
    else if (take_word(&text, "ARB"))
        name->suffix = ARB_TEXTURE_LOD;
    return !*text && (!shadow || name->sampler);
}

/* Whether the function makes sense for the sampler. */
static bool applies_to(TextureFunction function, const Type *sampler)
{
    bool is_cube = sampler->target == TEXTURE_CUBE;
    if (function.kind == SAMPLE_SIZE)
        return true;
    if (function.offsets && (is_cube || !is_filtered(sampler)))
        return false;
    if (function.kind == SAMPLE_FETCH)
        return !is_cube && !sampler->shadow;
    if (!is_filtered(sampler) || (function.projects && (is_cube || is_layered(sampler))))
        return false;
    bool fills_vector = sampler->shadow && dimensions(sampler) + is_layered(sampler) == 3;
    return function.kind != SAMPLE_LOD || (has_levels(sampler) && !fills_vector);
}

static bool is_offered(const Compiler *c, const TextureName *name)
{
    const Type *sampler = name->sampler;
    SampleKind kind = name->function.kind;
    if (!sampler)
        return has_feature(c, SINCE_130);
    if (!has_feature(c, BEFORE_ES300) || !has_feature(c, sampler->available) || !applies_to(name->function, sampler) ||
        (sampler->shadow && sampler->target == TEXTURE_CUBE))
        return false;
    if (is_layered(sampler) && (!has_feature(c, EXT_TEXTURE_ARRAY) || name->suffix))
        return false;
    if (name->suffix) {
        bool fits = name->suffix == ARB_TEXTURE_LOD
                        ? kind == SAMPLE_GRADIENT
                        : (kind == SAMPLE_IMPLICIT) == (name->suffix == EXT_SHADOW_SAMPLERS);
        return fits && has_feature(c, name->suffix);
    }
    if (kind == SAMPLE_GRADIENT || (sampler->shadow && has_feature(c, ES)))
        return false;
    return kind != SAMPLE_LOD || c->unit->stage != STAGE_FRAGMENT || has_feature(c, V130 | ARB_TEXTURE_LOD);
}

static void add_parameter(Signature *signature, Base base, unsigned size)
{
    signature->parameters[signature->count++] = vector_type(base, size);
}

static Signature texture_signature(const TextureName *name, const Type *sampler, unsigned coordinates)
{
    TextureFunction function = name->function;
    unsigned size = dimensions(sampler);
    bool is_scalar_result = sampler->shadow && (!name->sampler || name->suffix == EXT_SHADOW_SAMPLERS);
    Signature signature = {vector_type(sampler->sample_type, is_scalar_result ? 1 : 4), {sampler}, 1, false};
    if (function.kind == SAMPLE_SIZE)
        signature.result = vector_type(BASE_INT, sampler->target == TEXTURE_CUBE ? 2 : size + is_layered(sampler));
    else
        add_parameter(&signature, function.kind == SAMPLE_FETCH ? BASE_INT : BASE_FLOAT, coordinates);
    if (function.kind == SAMPLE_LOD)
        add_parameter(&signature, BASE_FLOAT, 1);
    for (int i = 0; i < 2 && function.kind == SAMPLE_GRADIENT; i++)
        add_parameter(&signature, BASE_FLOAT, size);
    if (function.kind >= SAMPLE_FETCH &&
        (has_levels(sampler) || (function.kind == SAMPLE_FETCH && sampler->target >= TEXTURE_2D_MULTISAMPLE)))
        add_parameter(&signature, BASE_INT, 1);
    if (function.offsets)
        add_parameter(&signature, BASE_INT, size);
    return signature;
}

/* Of the reference in a shadow function's coordinates. */
static unsigned reference_index(const Type *sampler)
{
    return MAX(dimensions(sampler) + is_layered(sampler), 2U);
}

void add_texture_overloads(const Compiler *c, const char *text, const Call *call, OverloadSet *set)
{
    TextureName name;
    set->name_exists = parse_texture_name(text, &name) && is_offered(c, &name);
    if (!set->name_exists || call->arguments.count < 1)
        return;
    const Type *sampler = name.sampler ? name.sampler : call->arguments.items[0]->type;
    if (sampler->base != BASE_SAMPLER || !applies_to(name.function, sampler))
        return;
    bool takes_bias = name.function.kind == SAMPLE_IMPLICIT && has_levels(sampler);
    if (takes_bias && sampler->shadow && sampler->target == TEXTURE_2D_ARRAY) {
        if (name.function.offsets && has_feature(c, ES))
            return;
        takes_bias = false;
    }
    unsigned coordinates = sampler->shadow ? reference_index(sampler) + 1 : dimensions(sampler) + is_layered(sampler);
    if (name.function.projects)
        coordinates = call->arguments.count > 1 && call->arguments.items[1]->type->rows == 4 ? 4 : coordinates + 1;
    Overload overload = {texture_signature(&name, sampler, coordinates), NULL, name.function};
    set->overloads[set->count++] = overload;
    if (takes_bias && c->unit->stage == STAGE_FRAGMENT) {
        add_parameter(&overload.signature, BASE_FLOAT, 1); /* the bias */
        set->overloads[set->count++] = overload;
    }
}

void suggest_texture_functions(const Compiler *c, Suggestion *suggestion)
{
    static const char *const common[] = {"texture",     "texture2D",    "texture3D",   "textureCube", "texture2DProj",
                                         "textureLod",  "texture2DLod", "textureProj", "textureGrad", "textureOffset",
                                         "textureSize", "texelFetch",   "shadow2D"};
    TextureName name;
    for (size_t i = 0; i < COUNT(common); i++)
        if (parse_texture_name(common[i], &name) && is_offered(c, &name))
            suggestion_offer(suggestion, common[i]);
}

Expr *new_texture_call(Compiler *c, const Overload *overload, const Call *call)
{
    Expr *const *arguments = call->arguments.items;
    uint32_t count = call->arguments.count;
    if (overload->texture.offsets) {
        const Expr *offset = arguments[is_integer(arguments[count - 1]->type) ? count - 1 : count - 2];
        DEMAND(c, offset->is_constant, offset->position, "a texel offset must be constant");
    }
    Expr *expr = new_expr(c, EXPR_TEXTURE, overload->signature.result, call->position, arguments, count);
    expr->texture = overload->texture;
    return expr;
}

static void lower_coordinates(Lowering *l, const Expr *call, struct SampleOperands *operands)
{
    const Type *sampler = call->operands[0]->type;
    unsigned size = call->operands[1]->type->rows;
    Value coordinates[4] = {0};
    memcpy(coordinates, lower_value(l, call->operands[1]), size * sizeof(Value));
    if (call->texture.projects) {
        Value inverse = ir_fdiv(l->ir, ir_float(l->ir, 1), coordinates[size - 1]);
        for (unsigned i = 0; i + 1 < size; i++)
            coordinates[i] = ir_fmul(l->ir, coordinates[i], inverse);
    }
    memcpy(operands->coordinate, coordinates, (dimensions(sampler) + is_layered(sampler)) * sizeof(Value));
    if (sampler->shadow)
        operands->reference = coordinates[reference_index(sampler)];
}

static SampleRequest lower_request(Lowering *l, const Expr *call)
{
    const Type *sampler = call->operands[0]->type;
    SampleKind kind = call->texture.kind;
    SampleRequest request = {.target = sampler->target, .kind = kind, .type = sampler->sample_type};
    struct SampleOperands *operands = &request.operands;
    Value *destinations[4];
    unsigned count = 0;
    uint32_t first = kind == SAMPLE_SIZE ? 1 : 2;
    if (kind != SAMPLE_SIZE)
        lower_coordinates(l, call, operands);
    if (kind == SAMPLE_GRADIENT) {
        destinations[count++] = operands->ddx;
        destinations[count++] = operands->ddy;
    } else if (kind != SAMPLE_IMPLICIT && call->count > first + call->texture.offsets) {
        destinations[count++] = &operands->lod;
    }
    if (call->texture.offsets)
        destinations[count++] = operands->offset;
    destinations[count++] = &operands->lod; /* the bias */
    for (uint32_t i = 0; i < count && first + i < call->count; i++) {
        const Expr *argument = call->operands[first + i];
        memcpy(destinations[i], lower_value(l, argument), argument->type->words * sizeof(Value));
    }
    if (kind == SAMPLE_IMPLICIT && l->stage->stage != STAGE_FRAGMENT) {
        request.kind = SAMPLE_LOD;
        operands->lod = ir_float(l->ir, 0);
    }
    return request;
}

static const Value *sample_from(Lowering *l, const Expr *call, SampleRequest *request, SamplerWord sampler)
{
    Value *texel = new_values(l, 4);
    request->sampler = (uint8_t)sampler_slot(l->stage, sampler);
    GlslStage *stage = &l->stage->linker->program->stages[l->stage->stage];
    stage->samplers[request->sampler].wants_first_word |= call->type == scalar_type(BASE_FLOAT);
    l->lookups++;
    ir_sample(l->ir, request, texel);
    return texel;
}

/* A sampler that is chosen at run time is compared with each one that it could be. */
static const Value *sample_chosen(Lowering *l, const Expr *call, Value sampler, SampleRequest request)
{
    const Type *type = call->operands[0]->type;
    uint32_t offset;
    if (ir_constant(l->ir, sampler, &offset) && is_sampler_seen(l->stage, (SamplerWord){offset, type}))
        return sample_from(l, call, &request, (SamplerWord){offset, type});
    Place result = new_variables(l, call->type, false, NULL);
    for (uint32_t i = 0; i < l->stage->samplers_seen.count; i++) {
        SamplerWord candidate = l->stage->samplers_seen.items[i];
        if (candidate.type != type)
            continue;
        ir_if(l->ir, ir_ieq(l->ir, sampler, ir_int(l->ir, candidate.offset)));
        store_place(l, &result, sample_from(l, call, &request, candidate));
        ir_end_if(l->ir);
    }
    return load_place(l, &result);
}

const Value *lower_texture(Lowering *l, const Expr *call)
{
    Value sampler = *lower_value(l, call->operands[0]);
    SampleRequest request = lower_request(l, call);
    const Value *texel = sample_chosen(l, call, sampler, request);
    note_sample(l, call, &request, texel);
    return texel;
}
