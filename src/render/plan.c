/* From a draw's state to the keys of its routines and the plans that run them.
 *
 * This is where it is decided which tests run before shading, and whether shading is deferred. Keys leave out what
 * cannot matter, so that equivalent states share code. */
#include "render/scene.h"
#include "render/topology.h"

static const ShaderInfo no_info;
static const ShaderUsage no_usage;

typedef struct Planner {
    const DrawState *state;
    const ShaderInfo *info; /* of the fragment shader */
    const ShaderUsage *usage;
    Shape shape;
    bool multisample, has_points, has_lines;
    Keys *keys;
    GeometryPlan *geometry;
    PixelPlan *pixels;
} Planner;

static bool any_of(const bool *flags, unsigned count)
{
    return memchr(flags, true, count);
}

static bool shows_mode(const Planner *p, PolygonMode mode)
{
    const RasterState *raster = &p->state->raster;
    return p->shape == SHAPE_POLYGON && ((raster->polygon_mode[FACE_FRONT] == mode && !raster->cull[FACE_FRONT]) ||
                                         (raster->polygon_mode[FACE_BACK] == mode && !raster->cull[FACE_BACK]));
}

static int32_t first_centre_from(float edge)
{
    float bounded = CLAMP(edge, 0, (float)MAX_IMAGE_SIZE) - 0.5f;
    return (int32_t)bounded + ((float)(int32_t)bounded < bounded);
}

/* Polygons are not clipped to the sides of the view, so the viewport bounds them instead. */
static Rect drawable_area(const Planner *p)
{
    const RasterState *raster = &p->state->raster;
    const Target *target = &p->state->target;
    Rect area = rect_intersection(raster->scissor, target_area(target));
    Rect view = {first_centre_from(raster->viewport_x), first_centre_from(raster->viewport_y),
                 first_centre_from(raster->viewport_x + raster->viewport_width),
                 first_centre_from(raster->viewport_y + raster->viewport_height)};
    return p->shape == SHAPE_POLYGON || raster->crops_to_viewport ? rect_intersection(area, view) : area;
}

/* No wider than is useful, since interpolation loses precision with the square of a triangle's length. It has room
 * for the triangle of twice the view's size that programs fill the screen with. */
static float guard_band_of(const RasterState *raster)
{
    float right = raster->viewport_x + raster->viewport_width, top = raster->viewport_y + raster->viewport_height;
    float reach = MAX(MAX(right, top), MAX(raster->viewport_width, raster->viewport_height));
    return MIN(2 * reach + TILE_SIZE, (float)GUARD_BAND);
}

static Viewport viewport_of(const RasterState *raster)
{
    float half[2] = {raster->viewport_width * (0.5f * SUBPIXELS), raster->viewport_height * (0.5f * SUBPIXELS)};
    float depth = (raster->depth_far - raster->depth_near) * (raster->depth_zero_to_one ? 1 : 0.5f);
    return (Viewport){{half[0], raster->flip_y ? -half[1] : half[1], depth},
                      {(raster->viewport_x - 0.5f) * SUBPIXELS + half[0],
                       (raster->viewport_y - 0.5f) * SUBPIXELS + half[1],
                       raster->depth_near + (raster->depth_zero_to_one ? 0 : depth)},
                      guard_band_of(raster) * SUBPIXELS};
}

/* Returns whether every target is overwritten whole. */
static bool plan_colors(const Planner *p, const Renderer *renderer)
{
    bool overwrites = true;
    for (unsigned i = 0; i < MAX_COLOR_TARGETS; i++) {
        if (!p->state->target.color[i].image)
            continue;
        const Format *format = &p->state->target.color_format[i];
        BlendState blend = blend_simplified(p->state->fragment.blend[i], format);
        bool written =
            blend.color_mask && any_of(&p->usage->writes[SLOT_COLOR + (p->info->broadcasts_color ? 0 : 4 * i)], 4);
        if (written) {
            uint8_t plane = (uint8_t)renderer->attachments[ATTACHMENT_COLOR + i].plane;
            p->keys->fragment.color[i] = (struct ColorKey){*format, blend, plane};
            p->pixels->writes |= 1U << (ATTACHMENT_COLOR + i);
            p->pixels->reads_tile |= blend_reads_target(&blend);
        }
        overwrites &= written;
    }
    return overwrites && !p->pixels->reads_tile;
}

static TestKey tests_of(const Planner *p)
{
    const DepthStencilState *given = &p->state->fragment.tests;
    const Target *target = &p->state->target;
    const RasterState *raster = &p->state->raster;
    TestKey key = {
        .samples = (uint8_t)target->samples, .spreads_samples = p->multisample, .clamps_depth = raster->depth_clamp};
    if (given->depth_test && target->depth.image && (given->depth_write || given->depth_compare != COMPARE_ALWAYS)) {
        key.state = (DepthStencilState){
            .depth_test = true, .depth_write = given->depth_write, .depth_compare = given->depth_compare};
        key.depth_format = target->depth.image->shape.format;
    }
    if (given->stencil_test && target->stencil.image) {
        key.state.stencil_test = true;
        memcpy(key.state.stencil, given->stencil, sizeof given->stencil);
    }
    return key;
}

/* Returns whether the fragment routine can remove samples. */
static bool plan_killing(const Planner *p)
{
    const DrawState *state = p->state;
    const FragmentState *fragment = &state->fragment;
    FragmentKey *key = &p->keys->fragment;
    bool has_alpha = !state->target.color[0].image || !format_is_integer(&state->target.color_format[0]);
    key->clamp_colors = fragment->clamp_colors;
    key->alpha_to_one = fragment->alpha_to_one && p->multisample && has_alpha;
    key->alpha_to_coverage = fragment->alpha_to_coverage && p->multisample && has_alpha;
    key->alpha_test = fragment->alpha_test && fragment->alpha_compare != COMPARE_ALWAYS && has_alpha;
    key->alpha_compare = key->alpha_test ? fragment->alpha_compare : 0;
    key->polygon_stipple = fragment->polygon_stipple && shows_mode(p, POLYGON_FILL);
    return p->usage->discards || key->alpha_test || key->alpha_to_coverage || key->polygon_stipple ||
           p->geometry->rounds_points || p->geometry->smooths_lines ||
           (p->has_lines && state->raster.line_stipple_factor);
}

/* A centroid must come from coverage alone, so it allows no early test. */
static bool has_centroid(const Planner *p)
{
    for (unsigned i = 0; i < p->info->varying_count && p->multisample; i++)
        if (p->info->interpolation[i] & INTERPOLATE_CENTROID)
            return true;
    return false;
}

/* Returns whether the outcome of the tests depends on the shader. */
static bool plan_tests(const Planner *p)
{
    TestKey tests = tests_of(p), *early = &p->keys->cover.tests, *late = &p->keys->fragment.tests;
    const DepthStencilState *state = &tests.state;
    bool writes_stencil = tests_write_stencil(state), counts = p->state->samples_passed;
    bool allows_early = !(state->depth_test && p->usage->writes[SLOT_FRAG_DEPTH]) && !has_centroid(p);
    bool kills = plan_killing(p);
    bool waits = !allows_early || (kills && (state->depth_write || writes_stencil || counts));

    *early = *late = tests;
    TestKey *idle = waits ? early : late;
    idle->state = (DepthStencilState){0};
    /* Under an ordering comparison, what fails now will also fail after any write that is still to come. */
    bool orders = state->depth_compare != COMPARE_NOTEQUAL && state->depth_compare != COMPARE_ALWAYS;
    if (waits && allows_early && !writes_stencil && state->depth_test && orders)
        early->state = (DepthStencilState){.depth_test = true, .depth_compare = state->depth_compare};
    if (!idle->state.depth_test)
        idle->depth_format = (Format){0};

    PixelPlan *pixels = p->pixels;
    pixels->writes |= state->depth_write << ATTACHMENT_DEPTH | writes_stencil << ATTACHMENT_STENCIL;
    pixels->uses = pixels->writes | state->depth_test << ATTACHMENT_DEPTH | state->stencil_test << ATTACHMENT_STENCIL;
    pixels->reads_tile |= late->state.depth_test || late->state.stencil_test;
    pixels->samples_passed = p->state->samples_passed;
    bool wants_nearer = state->depth_compare == COMPARE_LESS || state->depth_compare == COMPARE_LEQUAL ||
                        state->depth_compare == COMPARE_EQUAL;
    pixels->drops_hidden = early->state.depth_test && wants_nearer && !writes_stencil && !tests.clamps_depth;
    pixels->may_deepen = state->depth_write && !wants_nearer;
    pixels->counts_early = counts && !waits;
    pixels->counts_late = p->keys->fragment.reports_bits = counts && waits;
    return waits || kills;
}

/* Returns 1 + the first. */
static uint8_t add_words(RecordLayout *record, unsigned count, Interpolation mode)
{
    memset(record->interpolation + record->word_count, mode, count);
    record->word_count += count;
    return (uint8_t)(record->word_count - count + 1);
}

static void plan_varyings(const Planner *p, RecordLayout *record)
{
    GeometryPlan *geometry = p->geometry;
    for (unsigned i = 0; i < p->info->varying_count; i++) {
        unsigned mode = p->info->interpolation[i] & ~INTERPOLATE_CENTROID, sprite = p->info->sprite_coordinate[i];
        if (mode == INTERPOLATE_COLOR)
            mode = p->state->fragment.flat_colors ? INTERPOLATE_FLAT : INTERPOLATE_SMOOTH;
        add_words(record, 1, mode | (p->multisample ? p->info->interpolation[i] & INTERPOLATE_CENTROID : 0));
        if (p->has_points && sprite && p->state->fragment.sprite_coordinates >> (sprite - 1) / 4 & 1)
            geometry->sprite_words[geometry->sprite_count++] = (struct SpriteWord){(uint8_t)i, (sprite - 1) % 4};
    }
    geometry->layout.varying_count = p->info->varying_count;
}

static void plan_record(const Planner *p)
{
    FragmentKey *key = &p->keys->fragment;
    RecordLayout *record = &key->record;
    const bool *reads = p->usage->reads;
    plan_varyings(p, record);
    if (p->has_points && any_of(reads + SLOT_POINT_COORD, 2))
        key->point_coordinate_word = add_words(record, 2, INTERPOLATE_SMOOTH);
    if (p->has_lines && p->state->raster.line_stipple_factor)
        key->stipple_word = add_words(record, 1, INTERPOLATE_LINEAR);
    if (p->geometry->rounds_points || p->geometry->smooths_lines) {
        key->outline_word = add_words(record, 2, INTERPOLATE_LINEAR);
        add_words(record, 2, INTERPOLATE_FLAT);
    }
    if (p->state->program->shaders[STAGE_GEOMETRY] && reads[SLOT_PRIMITIVE_ID])
        key->primitive_id_word = add_words(record, 1, INTERPOLATE_FLAT);
    record->exists = true;
    record->has_depth = any_of(reads + SLOT_FRAG_COORD + 2, 2) || key->tests.state.depth_test;
    record->has_info =
        reads[SLOT_FRONT_FACING] || reads[SLOT_PRIMITIVE_ID] || key->tests.state.stencil_test || key->polygon_stipple;
    for (unsigned i = 0; i < record->word_count; i++)
        p->geometry->interpolation[i] = record->interpolation[i] & ~INTERPOLATE_CENTROID;
}

static void plan_rasterizer(const Planner *p)
{
    const DrawState *state = p->state;
    const RasterState *raster = &state->raster;
    Keys *keys = p->keys;
    PixelPlan *pixels = p->pixels;
    Rect area = pixels->area;
    bool clockwise = p->geometry->raster.front_is_clockwise, polygons = p->shape == SHAPE_POLYGON;
    keys->cull = (CullKey){polygons && raster->cull[clockwise], polygons && raster->cull[!clockwise], p->multisample};
    keys->cover.ragged = (area.x0 | area.y0 | area.x1 | area.y1) & 3;
    keys->cover.kills_samples = p->multisample && state->constants.killed_samples;
    keys->setup.spreads_samples = pixels->spreads_samples = p->multisample;
    keys->setup.front_is_clockwise = clockwise;
    keys->setup.record = keys->fragment.record;
    pixels->record_size = record_size(&keys->setup.record);

    const Format *depth = state->target.depth.image ? &state->target.depth.image->shape.format : NULL;
    /* Just one step might round to the same value, and a float near 1 cannot resolve less than 2^-23. */
    if (!depth || depth->encoding != ENCODING_FLOAT)
        p->geometry->depth_unit = depth && depth->bits[0] == 16 ? 0x1.1p-16f : 0x1p-23f;
    keys->setup.offsets = polygons && raster->offset[POLYGON_FILL];
    keys->setup.float_depth = keys->setup.offsets && p->geometry->depth_unit == 0;
    pixels->offset = (PolygonOffset){raster->offset_factor,
                                     raster->offset_units * (keys->setup.float_depth ? 1 : p->geometry->depth_unit)};
    pixels->constants = (PixelConstants){.fixed = state->constants,
                                         .least_depth = MIN(raster->depth_near, raster->depth_far),
                                         .most_depth = MAX(raster->depth_near, raster->depth_far),
                                         .first_pixel = (uint32_t)area.x0 | (uint32_t)area.y0 << 16,
                                         .last_pixel = (uint32_t)(area.x1 - 1) | (uint32_t)(area.y1 - 1) << 16,
                                         .height = (float)state->target.height,
                                         .line_pattern = raster->line_stipple_pattern,
                                         .line_factor = raster->line_stipple_factor};
}

static uint16_t row_bytes(unsigned words)
{
    return (uint16_t)ROUND_UP(4 * words, 16U);
}

static uint8_t cold_word(const VertexLayout *layout, Slot slot)
{
    return slots_have(&layout->cold, slot) ? (uint8_t)slots_below(&layout->cold, slot) : NO_WORD;
}

static void choose_cold_slots(const Planner *p, const ShaderUsage *last, VertexLayout *layout)
{
    const DrawState *state = p->state;
    for (unsigned i = 0; i < 4; i++)
        slots_add(&layout->cold, SLOT_POSITION + i);
    for (unsigned i = 0; i < MAX_CLIP_DISTANCES; i++) {
        if (state->raster.clip_distances >> i & 1 && last->writes[SLOT_CLIP_DISTANCE + i])
            layout->clip_distances |= 1U << i;
        if (layout->clip_distances >> i & 1)
            slots_add(&layout->cold, SLOT_CLIP_DISTANCE + i);
    }
    if (p->has_points && state->raster.program_point_size && last->writes[SLOT_POINT_SIZE])
        slots_add(&layout->cold, SLOT_POINT_SIZE);
    if (state->target.layers > 1 && last->writes[SLOT_LAYER])
        slots_add(&layout->cold, SLOT_LAYER);
    if (p->geometry->has_unfilled_face && last->writes[SLOT_EDGE_FLAG])
        slots_add(&layout->cold, SLOT_EDGE_FLAG);
    GeometryPlan *plan = p->geometry;
    SlotSet used = layout->cold;
    for (uint32_t i = 0; state->feedback && i < state->feedback->word_count; i++)
        slots_add(&layout->cold, state->feedback->words[i].slot);
    plan->point_size_word = slots_have(&used, SLOT_POINT_SIZE) ? cold_word(layout, SLOT_POINT_SIZE) : NO_WORD;
    plan->layer_word = slots_have(&used, SLOT_LAYER) ? cold_word(layout, SLOT_LAYER) : NO_WORD;
    plan->edge_flag_word = cold_word(layout, SLOT_EDGE_FLAG);
}

static void plan_layouts(const Planner *p, bool rasterizes)
{
    const DrawState *state = p->state;
    const Shader *geometry = state->program->shaders[STAGE_GEOMETRY];
    const FragmentKey *fragment = &p->keys->fragment;
    GeometryPlan *plan = p->geometry;
    VertexLayout *layout = &plan->layout;
    choose_cold_slots(p, shader_usage(geometry ? geometry : state->program->shaders[STAGE_VERTEX]), layout);
    for (unsigned i = 0; i < p->info->varying_count && state->raster.clamp_vertex_colors; i++)
        if (p->info->is_color[i])
            slots_add(&layout->clamped, SLOT_VARYING + i);
    plan->strip_word = (uint8_t)slots_below(&layout->cold, VERTEX_SLOTS);
    plan->word_count = fragment->record.word_count;
    plan->point_coordinate_word = fragment->point_coordinate_word - 1;
    plan->stipple_word = fragment->stipple_word - 1;
    plan->outline_word = fragment->outline_word - 1;
    layout->cold_stride = row_bytes(plan->strip_word + !!geometry);
    layout->hot_stride = rasterizes ? row_bytes(4 + plan->word_count) : 0;
    layout->primitive_id_word = fragment->primitive_id_word;
    layout->depth_clamp = state->raster.depth_clamp;
    layout->depth_zero_to_one = state->raster.depth_zero_to_one;
    *(geometry ? &p->keys->geometry.layout : &p->keys->vertex.layout) = *layout;
    if (!geometry)
        return;

    SlotSet *inputs = &p->keys->geometry.inputs;
    for (unsigned slot = 0; slot < VERTEX_SLOTS; slot++)
        if (shader_usage(geometry)->reads[slot] && slot != SLOT_PRIMITIVE_ID)
            slots_add(inputs, slot);
    plan->input_stride = row_bytes(slots_below(inputs, VERTEX_SLOTS));
    plan->max_vertices = shader_info(geometry)->max_vertices;
    plan->output_topology = shader_info(geometry)->output_topology;
    p->keys->vertex.layout = (VertexLayout){.cold = *inputs, .cold_stride = plan->input_stride};
}

void plan_pipeline(Renderer *renderer, const DrawState *state, Keys *keys, PixelPlan *pixels)
{
    const Shader *fragment = state->program->shaders[STAGE_FRAGMENT];
    Recording *last = &renderer->last;
    GeometryPlan *geometry = memset(&renderer->geometry_plan, 0, sizeof *geometry);
    Planner p = {.state = state,
                 .info = fragment ? shader_info(fragment) : &no_info,
                 .usage = fragment ? shader_usage(fragment) : &no_usage,
                 .shape = last->shape,
                 .multisample = state->raster.multisample && state->target.samples > 1,
                 .keys = keys,
                 .geometry = geometry,
                 .pixels = memset(pixels, 0, sizeof *pixels)};
    p.has_points = p.shape == SHAPE_POINT || shows_mode(&p, POLYGON_POINT);
    p.has_lines = p.shape == SHAPE_LINE || shows_mode(&p, POLYGON_LINE);
    memcpy(&geometry->raster, &state->raster, sizeof state->raster);
    geometry->raster.front_is_clockwise ^= state->raster.flip_y;
    geometry->viewport = viewport_of(&state->raster);
    geometry->area = pixels->area = drawable_area(&p);
    geometry->spreads_samples = p.multisample;
    geometry->has_unfilled_face = p.shape == SHAPE_POLYGON && (p.has_points || p.has_lines);
    geometry->shows_primitive_ids = p.usage->reads[SLOT_PRIMITIVE_ID];
    geometry->has_only_plain_edges =
        !p.has_points && !shows_mode(&p, POLYGON_FILL) && !state->raster.offset[POLYGON_LINE];
    geometry->smooths_lines = p.has_lines && state->raster.smooth_lines && !p.multisample;
    geometry->rounds_points =
        p.has_points && state->raster.point_style >= (p.multisample ? POINT_WHOLE_PIXELS : POINT_SMOOTH);

    bool overwrites = plan_colors(&p, renderer), has_color = pixels->writes;
    bool needs_shader = plan_tests(&p);
    last->rasterizes =
        !state->raster.discard && !rect_is_empty(pixels->area) && (pixels->writes || state->samples_passed);
    last->shades = last->rasterizes && (has_color || needs_shader);
    pixels->is_deferred = renderer->defers_shading && has_color && overwrites && !needs_shader;
    if (last->shades)
        plan_record(&p);
    plan_rasterizer(&p);
    plan_layouts(&p, last->rasterizes);
}
