/* The geometry routine: one primitive in each lane, each with room for the most vertices that it may emit. */
#include "stages/vertex.h"

typedef struct GeometryHost {
    VertexHost vertex;
    const GeometryKey *key;
    Variable emitted, starts_strip;
} GeometryHost;

static Value read_input(ShaderHost *host, Slot slot, unsigned vertex)
{
    Ir *ir = host->ir;
    Value items = ir_argument(ir, VERTEX_ITEMS), row[4];
    if (slot == SLOT_PRIMITIVE_ID)
        return LOAD_ITEMS(ir, items, GeometryItems, primitive_id);
    unsigned word = slots_below(&((GeometryHost *)host)->key->inputs, slot);
    Value records = ir_load_pointer(ir, ir_argument(ir, VERTEX_OUTPUT), offsetof(VertexOutput, inputs));
    Value offsets = LOAD_ITEMS(ir, items, GeometryItems, input[vertex]);
    ir_gather_words(ir, MEMORY_FIXED, records, offsets, (int32_t)(word / 4 * 16), 4, row);
    return row[word % 4];
}

static void emit_vertex(ShaderHost *host)
{
    GeometryHost *geometry = (GeometryHost *)host;
    Ir *ir = host->ir;
    Value limit = ir_int(ir, shader_info(geometry->vertex.resources.shader)->max_vertices);
    Value emitted = ir_get(ir, geometry->emitted);
    ir_if(ir, ir_ilt(ir, emitted, limit));
    Value number = ir_iadd(ir, ir_imul(ir, ir_item(ir), limit), emitted);
    store_vertex(&geometry->vertex, number, ir_get(ir, geometry->starts_strip));
    ir_set(ir, geometry->emitted, ir_iadd(ir, emitted, ir_int(ir, 1)));
    ir_set(ir, geometry->starts_strip, ir_bool(ir, false));
    ir_end_if(ir);
}

static void end_primitive(ShaderHost *host)
{
    ir_set(host->ir, ((GeometryHost *)host)->starts_strip, ir_bool(host->ir, true));
}

void write_geometry_routine(Ir *ir, const void *variant)
{
    const Shader *shader = ((const ShaderVariant *)variant)->shader;
    GeometryHost host = {.key = ((const ShaderVariant *)variant)->key};
    vertex_host_init(&host.vertex, ir, shader, &host.key->layout, host.key->samplers);
    host.emitted = ir_variable(ir, 0);
    host.starts_strip = ir_variable(ir, ir_bool(ir, true));
    ShaderHost *answers = &host.vertex.resources.host;
    answers->input = read_input;
    answers->emit_vertex = emit_vertex;
    answers->end_primitive = end_primitive;
    shader_inline(shader, answers);
    STORE_ITEMS(ir, ir_argument(ir, VERTEX_ITEMS), GeometryItems, emitted, ir_get(ir, host.emitted));
}
