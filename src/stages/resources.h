/* What every shader stage can read: uniforms, uniform blocks and textures. */
#pragma once

#include "stages/sample.h"

/* The arguments that all shader routines have. The first four are each routine's own. */
enum { ARGUMENT_UNIFORMS = 4, ARGUMENT_RESOURCES = 5 };

/* Uniform memory is read 16 bytes at a time, so this much past its end must be readable. */
enum { UNIFORM_PADDING = 12 };

typedef struct ResourceData {
    struct BlockData {
        const uint8_t *bytes;
        uint32_t size; /* at least the shader's extent for it */
    } blocks[MAX_STAGE_BLOCKS];
    SamplerData samplers[];
} ResourceData;

/* A host that answers for uniforms and samples. A stage puts it first in its own, and answers the rest. */
typedef struct ResourceHost {
    ShaderHost host;
    const Shader *shader;
    const SamplerKey *samplers;
} ResourceHost;

ResourceHost resource_host(Ir *ir, const Shader *shader, const SamplerKey *samplers);

/* What a routine for a shader is written from. */
typedef struct ShaderVariant {
    const Shader *shader;
    const void *key;
} ShaderVariant;

#define LOAD_FIELD(ir, pointer, Type, field) ir_load(ir, pointer, (int32_t)offsetof(Type, field))
#define LOAD_ITEMS(ir, pointer, Type, field)                                                                           \
    ir_load_lanes(ir, MEMORY_FIXED, ir_stream(ir, pointer, 4), (int32_t)offsetof(Type, field))
#define STORE_ITEMS(ir, pointer, Type, field, value)                                                                   \
    ir_store_lanes(ir, ir_stream(ir, pointer, 4), (int32_t)offsetof(Type, field), value)
