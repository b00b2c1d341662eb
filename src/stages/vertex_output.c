/* From a shader's outputs to a vertex's records: the perspective divide, the viewport, and the clip test. */
#include "stages/vertex.h"

static void keep_output(ShaderHost *host, Slot slot, Value value)
{
    ir_set(host->ir, ((VertexHost *)host)->outputs[slot], value);
}

void vertex_host_init(VertexHost *host, Ir *ir, const Shader *shader, const VertexLayout *layout,
                      const SamplerKey *samplers)
{
    *host = (VertexHost){.resources = resource_host(ir, shader, samplers), .layout = layout};
    host->resources.host.output = keep_output;
    for (unsigned slot = 0; slot < VERTEX_SLOTS; slot++)
        if (shader_usage(shader)->writes[slot])
            host->outputs[slot] = ir_variable(ir, 0);
}

static Value output(const VertexHost *host, unsigned slot)
{
    Ir *ir = host->resources.host.ir;
    Value value = host->outputs[slot] ? ir_get(ir, host->outputs[slot]) : ir_int(ir, 0);
    return slots_have(&host->layout->clamped, slot) ? ir_saturate(ir, value) : value;
}

typedef struct PlaneTests {
    Value inside[6 + MAX_CLIP_DISTANCES]; /* left, right, bottom and top first */
    unsigned count;
} PlaneTests;

static PlaneTests test_planes(const VertexHost *host, const Value position[4])
{
    Ir *ir = host->resources.host.ir;
    const VertexLayout *layout = host->layout;
    Value w = position[3], zero = ir_float(ir, 0);
    PlaneTests tests = {0};
    for (int axis = 0; axis < (layout->depth_clamp ? 2 : 3); axis++) {
        Value low = axis == 2 && layout->depth_zero_to_one ? zero : ir_fneg(ir, w);
        tests.inside[tests.count++] = ir_fle(ir, low, position[axis]);
        tests.inside[tests.count++] = ir_fle(ir, position[axis], w);
    }
    if (layout->depth_clamp)
        tests.inside[tests.count++] = ir_flt(ir, zero, w);
    for (unsigned i = 0; i < MAX_CLIP_DISTANCES; i++)
        if (layout->clip_distances >> i & 1)
            tests.inside[tests.count++] = ir_fle(ir, zero, output(host, SLOT_CLIP_DISTANCE + i));
    return tests;
}

/* The sides of the view need no clipping as long as the vertex is within the guard band. NaN fails every test. */
static void project(const VertexHost *host, Value window[4])
{
    Ir *ir = host->resources.host.ir;
    Value viewport = ir_argument(ir, VERTEX_VIEWPORT), position[4];
    for (unsigned i = 0; i < 4; i++)
        position[i] = output(host, SLOT_POSITION + i);
    window[3] = ir_fdiv(ir, ir_float(ir, 1), position[3]);
    for (int i = 0; i < 3; i++)
        window[i] = ir_ffma(ir, ir_fmul(ir, position[i], window[3]), LOAD_FIELD(ir, viewport, Viewport, scale[i]),
                            LOAD_FIELD(ir, viewport, Viewport, offset[i]));

    PlaneTests tests = test_planes(host, position);
    Value reach = ir_umax(ir, ir_fabs(ir, window[0]), ir_fabs(ir, window[1]));
    Value fine = ir_fle(ir, reach, LOAD_FIELD(ir, viewport, Viewport, guard_band));
    for (unsigned i = 4; i < tests.count; i++)
        fine = ir_and(ir, fine, tests.inside[i]);

    Variable x = ir_variable(ir, ir_f2i_round(ir, window[0])), y = ir_variable(ir, ir_f2i_round(ir, window[1]));
    ir_if(ir, ir_not(ir, fine));
    Value outside = ir_int(ir, 0);
    for (unsigned i = 0; i < tests.count; i++)
        outside = ir_or(ir, outside, ir_andnot(ir, tests.inside[i], ir_int(ir, 1U << i)));
    ir_set(ir, x, ir_int(ir, (uint32_t)MUST_CLIP));
    ir_set(ir, y, outside);
    ir_end_if(ir);
    window[0] = ir_get(ir, x);
    window[1] = ir_get(ir, y);
}

/* Words that are no value are stored as 0. */
static void store_record(Ir *ir, size_t pointer_offset, Value number, uint32_t stride, Value *words)
{
    Value records = ir_load_pointer(ir, ir_argument(ir, VERTEX_OUTPUT), (int32_t)pointer_offset);
    Value offsets = ir_imul(ir, number, ir_int(ir, stride));
    for (uint32_t i = 0; i < stride / 4; i++)
        words[i] = words[i] ? words[i] : ir_int(ir, 0);
    for (uint32_t offset = 0; offset < stride; offset += 16)
        ir_scatter_words(ir, records, offsets, (int32_t)offset, 4, words + offset / 4);
}

void store_vertex(VertexHost *host, Value number, Value starts_strip)
{
    Ir *ir = host->resources.host.ir;
    const VertexLayout *layout = host->layout;
    Value cold[VERTEX_SLOTS + 4] = {0}, hot[4 + MAX_HOT_WORDS] = {0};
    unsigned count = 0;
    for (unsigned slot = 0; slot < VERTEX_SLOTS; slot++)
        if (slots_have(&layout->cold, slot))
            cold[count++] = output(host, slot);
    cold[count] = starts_strip;
    store_record(ir, offsetof(VertexOutput, cold), number, layout->cold_stride, cold);
    if (!layout->hot_stride)
        return;

    project(host, hot);
    for (unsigned i = 0; i < layout->varying_count; i++)
        hot[4 + i] = output(host, SLOT_VARYING + i);
    if (layout->primitive_id_word)
        hot[4 + layout->primitive_id_word - 1] = output(host, SLOT_PRIMITIVE_ID);
    store_record(ir, offsetof(VertexOutput, hot), number, layout->hot_stride, hot);
}
