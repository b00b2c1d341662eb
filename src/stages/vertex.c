/* The vertex routine: fetch, shade, store. An element outside its buffer reads the last one that fits. */
#include "stages/vertex.h"

#include "stages/texel.h"

typedef struct FetchingHost {
    VertexHost vertex;
    const VertexKey *key;
    uint32_t attributes;
} FetchingHost;

uint32_t attributes_read(const Shader *shader)
{
    uint32_t read = 0;
    for (unsigned word = 0; word < 4 * MAX_ATTRIBUTES; word++)
        read |= (uint32_t)shader_usage(shader)->reads[SLOT_ATTRIBUTE + word] << word / 4;
    return read;
}

static Value fetch(Ir *ir, const struct AttributeKey *key, size_t number, unsigned component)
{
    Value items = ir_argument(ir, VERTEX_ITEMS);
    Value data = ir_offset_pointer(ir, ir_argument(ir, VERTEX_ATTRIBUTES), ir_int(ir, number * sizeof(AttributeData)));
    if (!key->format.bytes)
        return LOAD_FIELD(ir, data, AttributeData, constant[component]);

    Value element = key->stepping == STEP_BY_VERTEX ? LOAD_ITEMS(ir, items, VertexItems, vertex)
                                                    : LOAD_ITEMS(ir, items, VertexItems, instance);
    if (key->stepping == STEP_BY_DIVISOR)
        element = ir_udiv(ir, element, LOAD_FIELD(ir, data, AttributeData, divisor));
    element = ir_isub(ir, element, LOAD_FIELD(ir, data, AttributeData, lowest));
    element = ir_umin(ir, element, LOAD_FIELD(ir, data, AttributeData, span));
    Value offsets = ir_imul(ir, element, LOAD_FIELD(ir, data, AttributeData, stride));
    Value words[MAX_TEXEL_WORDS], components[4];
    texel_gather(ir, &key->format, ir_load_pointer(ir, data, offsetof(AttributeData, first)), offsets, words);
    texel_unpack(ir, &key->format, words, components);
    return components[component];
}

static Value read_input(ShaderHost *host, Slot slot, unsigned vertex)
{
    (void)vertex;
    const FetchingHost *fetching = (FetchingHost *)host;
    Ir *ir = host->ir;
    if (slot == SLOT_VERTEX_ID)
        return LOAD_ITEMS(ir, ir_argument(ir, VERTEX_ITEMS), VertexItems, vertex);
    if (slot == SLOT_INSTANCE_ID)
        return LOAD_ITEMS(ir, ir_argument(ir, VERTEX_ITEMS), VertexItems, instance);
    unsigned word = slot - SLOT_ATTRIBUTE;
    size_t number = (size_t)__builtin_popcount(fetching->attributes & ((1U << word / 4) - 1));
    return fetch(ir, &fetching->key->attributes[number], number, word % 4);
}

void write_vertex_routine(Ir *ir, const void *variant)
{
    const Shader *shader = ((const ShaderVariant *)variant)->shader;
    FetchingHost host = {.key = ((const ShaderVariant *)variant)->key, .attributes = attributes_read(shader)};
    vertex_host_init(&host.vertex, ir, shader, &host.key->layout, host.key->samplers);
    host.vertex.resources.host.input = read_input;
    shader_inline(shader, &host.vertex.resources.host);
    store_vertex(&host.vertex, ir_item(ir), 0);
}
