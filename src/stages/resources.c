#include "stages/resources.h"

static Value read_uniform(ShaderHost *host, unsigned buffer, uint32_t offset, Value dynamic_offset)
{
    Ir *ir = host->ir;
    Value pointer = ir_argument(ir, ARGUMENT_UNIFORMS);
    Value size = ir_int(ir, shader_info(((ResourceHost *)host)->shader)->uniforms_end);
    if (buffer) {
        Value resources = ir_argument(ir, ARGUMENT_RESOURCES);
        pointer = ir_load_pointer(ir, resources, (int32_t)offsetof(ResourceData, blocks[buffer - 1].bytes));
        size = LOAD_FIELD(ir, resources, ResourceData, blocks[buffer - 1].size);
    }
    if (!dynamic_offset)
        return ir_load(ir, pointer, (int32_t)offset);

    /* The words of a vector share one clamp and one gather. */
    uint32_t row = offset & ~15U;
    Value words[4], clamped = ir_umin(ir, dynamic_offset, ir_isub(ir, size, ir_int(ir, row + 4)));
    ir_gather_words(ir, MEMORY_FIXED, pointer, clamped, (int32_t)row, 4, words);
    return words[offset / 4 % 4];
}

static void sample(ShaderHost *host, const SampleRequest *request, Value result[4])
{
    const SamplerKey *key = &((ResourceHost *)host)->samplers[request->sampler];
    int32_t offset = (int32_t)offsetof(ResourceData, samplers[request->sampler]);
    sample_texture(host->ir, key, ir_argument(host->ir, ARGUMENT_RESOURCES), offset, request, result);
}

static void record(ShaderHost *host, Value dynamic_offset, uint32_t offset, Value value)
{
    Value block = ir_load_pointer(host->ir, ir_argument(host->ir, ARGUMENT_RESOURCES),
                                  (int32_t)offsetof(ResourceData, blocks[MAX_STAGE_BLOCKS - 1].bytes));
    ir_scatter_words(host->ir, block, dynamic_offset, (int32_t)offset, 1, &value);
}

ResourceHost resource_host(Ir *ir, const Shader *shader, const SamplerKey *samplers)
{
    return (ResourceHost){{.ir = ir, .uniform = read_uniform, .sample = sample, .record = record}, shader, samplers};
}
