/* Recording a shader's requests, and replaying it into a routine with the requests answered. */
#include "ir/shader.h"

#include <stdlib.h>

#include "ir/code.h"

struct Shader {
    ShaderInfo info;
    ShaderUsage usage;
    uint32_t count, variable_count;
    Instr instrs[];
};

enum { SAMPLE_OPERANDS = sizeof(struct SampleOperands) / sizeof(Value) };

/* What a request gives is unknown until it is answered, so it counts as varying and changing. */
static Value request(Ir *ir, Instr instr)
{
    instr.rate = RATE_VARIES | RATE_CHANGES;
    return ir_emit(ir, instr);
}

Value ir_input(Ir *ir, Slot slot, unsigned vertex)
{
    return request(ir, (Instr){.op = OP_input, .part = (uint8_t)vertex, .immediate = slot});
}

void ir_output(Ir *ir, Slot slot, Value value)
{
    request(ir, (Instr){.op = OP_output, .immediate = slot, .args = {value}});
}

Value ir_uniform(Ir *ir, unsigned buffer, uint32_t offset, Value dynamic_offset)
{
    return request(ir,
                   (Instr){.op = OP_uniform, .part = (uint8_t)buffer, .immediate = offset, .args = {dynamic_offset}});
}

void ir_sample(Ir *ir, const SampleRequest *sample, Value result[4])
{
    Value operands[SAMPLE_OPERANDS], chain = 0;
    memcpy(operands, &sample->operands, sizeof operands);
    for (uint32_t i = 0; i < SAMPLE_OPERANDS; i++)
        if (operands[i])
            chain = request(ir, (Instr){.op = OP_operand, .immediate = i, .args = {chain, operands[i]}});
    uint32_t fields = IR_BYTES(sample->sampler, sample->target, sample->kind, sample->type);
    Value texel = request(ir, (Instr){.op = OP_sample, .immediate = fields, .args = {chain}});
    for (uint32_t i = 0; i < 4; i++)
        result[i] = request(ir, (Instr){.op = OP_result, .immediate = i, .args = {texel}});
}

void ir_record(Ir *ir, Value dynamic_offset, uint32_t offset, Value value)
{
    request(ir, (Instr){.op = OP_record, .immediate = offset, .args = {dynamic_offset, value}});
}

void ir_discard(Ir *ir)
{
    request(ir, (Instr){.op = OP_discard});
}

void ir_emit_vertex(Ir *ir)
{
    request(ir, (Instr){.op = OP_emit_vertex});
}

void ir_end_primitive(Ir *ir)
{
    request(ir, (Instr){.op = OP_end_primitive});
}

static SampleRequest sample_fields(const Instr *instr)
{
    uint32_t fields = instr->immediate;
    return (SampleRequest){
        .sampler = fields & 0xff, .target = fields >> 8 & 0xff, .kind = fields >> 16 & 0xff, .type = fields >> 24};
}

static void note_usage(ShaderUsage *usage, const Instr *instr)
{
    switch (instr->op) {
    case OP_input: usage->reads[instr->immediate] = true; break;
    case OP_output: usage->writes[instr->immediate] = true; break;
    case OP_uniform:
        usage->buffer_extent[instr->part] = MAX(usage->buffer_extent[instr->part], instr->immediate + 4);
        break;
    case OP_discard: usage->discards = true; break;
    case OP_sample: usage->samplers |= 1U << sample_fields(instr).sampler; break;
    default: break;
    }
}

Shader *shader_create(Ir *ir, const ShaderInfo *info)
{
    Code written = ir_code(ir), code = ir_prune(ir->arena, &written);
    Shader *shader = malloc(sizeof *shader + code.count * sizeof(Instr));
    if (!shader)
        return NULL;
    *shader = (Shader){.info = *info, .count = code.count, .variable_count = code.variable_count};
    memcpy(shader->instrs, code.instrs, code.count * sizeof(Instr));
    for (Value at = 1; at < code.count; at++)
        note_usage(&shader->usage, &code.instrs[at]);
    return shader;
}

Shader *shader_clone(const Shader *shader)
{
    size_t size = sizeof *shader + shader->count * sizeof(Instr);
    Shader *copy = malloc(size);
    return copy ? memcpy(copy, shader, size) : NULL;
}

const ShaderInfo *shader_info(const Shader *shader)
{
    return &shader->info;
}

const ShaderUsage *shader_usage(const Shader *shader)
{
    return &shader->usage;
}

typedef struct Inliner {
    const Shader *shader;
    ShaderHost *host;
    Value *values;
    Variable *variables;
    LIST(Value) texels; /* a sample's value is the place of its four results here */
} Inliner;

static Value inline_sample(Inliner *in, const Instr *instr)
{
    SampleRequest sample = sample_fields(instr);
    Value operands[SAMPLE_OPERANDS] = {0}, result[4];
    for (Value chain = instr->args[0]; chain; chain = in->shader->instrs[chain].args[0])
        operands[in->shader->instrs[chain].immediate] = in->values[in->shader->instrs[chain].args[1]];
    memcpy(&sample.operands, operands, sizeof operands);
    in->host->sample(in->host, &sample, result);
    for (int i = 0; i < 4; i++)
        LIST_PUSH(ir_arena(in->host->ir), in->texels, result[i]);
    return in->texels.count - 4;
}

static void inline_declaration(Inliner *in, const Instr *instr, Value initial)
{
    Variable first = instr->extra == 1 ? ir_variable(in->host->ir, initial) : ir_array(in->host->ir, instr->extra);
    for (uint32_t i = 0; i < instr->extra; i++)
        in->variables[instr->immediate + i] = first + i;
}

static void inline_statement(Inliner *in, const Instr *instr, Value a, Value b)
{
    ShaderHost *host = in->host;
    Ir *ir = host->ir;
    switch (instr->op) {
    case OP_if:
    case OP_loop: ir_open(ir, instr->op, a); break;
    case OP_block: in->variables[instr->extra] = ir_block(ir); break;
    case OP_break: ir_break(ir, in->variables[instr->immediate]); break;
    case OP_declare: inline_declaration(in, instr, a); break;
    case OP_set: ir_set(ir, in->variables[instr->immediate], a); break;
    case OP_set_indexed: ir_set_indexed(ir, in->variables[instr->immediate], a, b); break;
    case OP_output: host->output(host, instr->immediate, a); break;
    case OP_record: host->record(host, a, instr->immediate, b); break;
    case OP_discard: host->discard(host); break;
    case OP_emit_vertex: host->emit_vertex(host); break;
    case OP_end_primitive: host->end_primitive(host); break;
    default: ir_close(ir, instr->op, 0);
    }
}

static Value inline_instruction(Inliner *in, const Instr *instr)
{
    ShaderHost *host = in->host;
    Value a = in->values[instr->args[0]], b = in->values[instr->args[1]];
    switch (instr->op) {
    case OP_get: return ir_get(host->ir, in->variables[instr->immediate]);
    case OP_get_indexed: return ir_get_indexed(host->ir, in->variables[instr->immediate], a);
    case OP_input: return host->input(host, instr->immediate, instr->part);
    case OP_uniform: return host->uniform(host, instr->part, instr->immediate, a);
    case OP_operand: return 0;
    case OP_sample: return inline_sample(in, instr);
    case OP_result: assert(in->texels.items); return in->texels.items[a + instr->immediate];
    case OP_any: return ir_any(host->ir, a);
    default: break;
    }
    if (op_info[instr->op].flags & PLACED) {
        inline_statement(in, instr, a, b);
        return 0;
    }
    return ir_emit(host->ir, (Instr){.op = instr->op,
                                     .rate = instr->op == OP_shuffle ? RATE_VARIES : 0,
                                     .immediate = instr->immediate,
                                     .args = {a, b, in->values[instr->args[2]]}});
}

void shader_inline(const Shader *shader, ShaderHost *host)
{
    Arena *arena = ir_arena(host->ir);
    Inliner in = {.shader = shader,
                  .host = host,
                  .values = ARENA_ARRAY(arena, Value, shader->count),
                  .variables = ARENA_ARRAY(arena, Variable, shader->variable_count)};
    for (Value at = 1; at < shader->count; at++) {
        ir_set_position(host->ir, shader->instrs[at].line);
        in.values[at] = inline_instruction(&in, &shader->instrs[at]);
    }
    ir_set_position(host->ir, 0);
}
