/* Mistakes in how buffers feed a draw: types, strides, indices and sizes. */
#include <math.h>

#include "explain/explainer.h"

enum { SAMPLED_VALUES = 256 };

static const GlslVariable *input_at(const Draw *draw, unsigned location)
{
    for (uint32_t i = 0; i < draw->linked->attribute_count; i++) {
        const GlslVariable *input = &draw->linked->attributes[i];
        if (input->location >= 0 && location - (unsigned)input->location < input->size * input->type.columns)
            return input;
    }
    return NULL;
}

const char *attribute_name(const Draw *draw, unsigned location)
{
    const GlslVariable *input = input_at(draw, location);
    return input ? input->name : "?";
}

static bool is_in_buffer(const Draw *draw, unsigned location)
{
    const Attribute *attribute = &draw->take->state.attributes[location];
    return attributes_read(draw->linked->stages[STAGE_VERTEX].shader) >> location & 1 && attribute->format.bytes &&
           attribute->storage && attribute->stride && !(draw->facts->client_arrays >> location & 1);
}

static uint64_t elements_held(const Attribute *attribute)
{
    int64_t room = (int64_t)attribute->storage->size - attribute->offset - attribute->format.bytes;
    return room < 0 ? 0 : (uint64_t)room / attribute->stride + 1;
}

static uint64_t last_element(const Draw *draw, const Attribute *attribute)
{
    return attribute->divisor ? (draw->take->call.instances - 1) / attribute->divisor : draw->last_vertex;
}

static bool holds_floats(const Attribute *attribute)
{
    return attribute->format.encoding == ENCODING_FLOAT && attribute->format.bits[0] == 32;
}

static bool check_type(Draw *draw, unsigned location)
{
    const GlslVariable *input = input_at(draw, location);
    const Format *format = &draw->take->state.attributes[location].format;
    if (!input || !format->bytes || (input->type.scalar != GLSL_FLOAT) == format_is_integer(format))
        return false;
    const char *message = format_is_integer(format)
                              ? "is a float, but glVertexAttribIPointer feeds it integers: 1 arrives as 1.4e-45"
                              : "is an integer, but glVertexAttribPointer feeds it floats: 1 arrives as 1065353216";
    report(draw,
           (Finding){FINDING_ATTRIBUTE_TYPE, ALWAYS,
                     TEXT(draw, "the input `%s` at location %u %s", input->name, location, message),
                     .fix = TEXT(draw, "Use glVertexAttrib%sPointer for it.", format_is_integer(format) ? "" : "I")});
    return true;
}

static bool is_ordinary(double number)
{
    return fabs(number) > 1e-6 && fabs(number) < 1e9;
}

static bool reads_nonsense(const Attribute *attribute)
{
    for (uint64_t i = 0; i < MIN(elements_held(attribute), SAMPLED_VALUES); i++) {
        float number;
        memcpy(&number, attribute->storage->bytes + attribute->offset + i * attribute->stride, sizeof number);
        if (float_bits(number) << 1 && !(fabsf(number) > 1e-25f && fabsf(number) < 1e15f))
            return true;
    }
    return false;
}

static bool starts_inside_another(const Draw *draw, const Attribute *attribute)
{
    for (unsigned location = 0; location < MAX_ATTRIBUTES; location++) {
        const Attribute *other = &draw->take->state.attributes[location];
        if (is_in_buffer(draw, location) && other->storage == attribute->storage && other->offset < attribute->offset &&
            attribute->offset < other->offset + other->format.bytes)
            return true;
    }
    return false;
}

/* Sizes in floats are too small for their element, or misaligned, or overlap a neighbour. */
static bool check_stride(Draw *draw, unsigned location)
{
    Take *take = take_copy(draw, draw->take);
    Attribute *attribute = &take->state.attributes[location];
    uint32_t bytes = attribute->format.bytes, stride = attribute->stride, offset = (uint32_t)attribute->offset;
    if (!holds_floats(attribute))
        return false;
    bool stride_is_short = stride < bytes || (stride % 4 && reads_nonsense(attribute));
    bool offset_is_short = (offset % 4 || offset <= 8) && starts_inside_another(draw, attribute);
    if (!stride_is_short && !offset_is_short)
        return false;
    attribute->stride *= stride_is_short ? 4 : 1;
    attribute->offset *= offset_is_short ? 4 : 1;
    if (attribute->stride < bytes || last_element(draw, attribute) >= elements_held(attribute))
        return false;
    const char *what = stride_is_short ? "stride" : "offset";
    uint32_t given = stride_is_short ? stride : offset;
    report(draw,
           (Finding){FINDING_WRONG_STRIDE, ALWAYS,
                     TEXT(draw,
                          "`%s` reads %u bytes for each vertex, but its %s is %u, which looks like a count of floats",
                          attribute_name(draw, location), bytes, what, given),
                     .fix = TEXT(draw, "Strides and offsets are in bytes: pass %u * sizeof(float) as the %s.%s", given,
                                 what, trial_text(draw, take))});
    return true;
}

/* The low half of a double is 0 or noise, where every other float of a real array would be an ordinary number. */
static bool looks_like_doubles(const uint8_t *bytes, size_t count)
{
    size_t nonzero = 0, ordinary_halves = 0;
    for (size_t i = 0; i < count; i++) {
        double number;
        float low_half;
        memcpy(&number, bytes + i * sizeof number, sizeof number);
        memcpy(&low_half, bytes + i * sizeof number, sizeof low_half);
        if (number != 0 && !(fabs(number) > 1e-18 && fabs(number) < 1e9))
            return false;
        nonzero += is_ordinary(number);
        ordinary_halves += is_ordinary(low_half);
    }
    return nonzero >= 3 && ordinary_halves <= nonzero / 3;
}

static bool check_doubles(Draw *draw, unsigned location)
{
    Take *take = take_copy(draw, draw->take);
    Attribute *attribute = &take->state.attributes[location];
    uint32_t bytes = attribute->format.bytes, size = attribute->storage->size;
    uint64_t needed = (last_element(draw, attribute) + 1) * bytes;
    if (!holds_floats(attribute) || attribute->offset || (size != 2 * needed && attribute->stride != 2 * bytes) ||
        size < 2 * needed || !looks_like_doubles(attribute->storage->bytes, MIN(size / 8, SAMPLED_VALUES)))
        return false;
    double first[2];
    float as_floats[2];
    memcpy(first, attribute->storage->bytes, sizeof first);
    memcpy(as_floats, attribute->storage->bytes, sizeof as_floats);
    attribute->format = format_plain(ENCODING_DOUBLE, bytes / 4, 64);
    attribute->stride = 2 * bytes;
    report(draw,
           (Finding){FINDING_DOUBLES_AS_FLOATS, ALWAYS,
                     TEXT(draw,
                          "the buffer of `%s` has %u bytes where %llu would do. As floats it begins %g, %g, and as "
                          "doubles %g, %g",
                          attribute_name(draw, location), size, (unsigned long long)needed, as_floats[0], as_floats[1],
                          first[0], first[1]),
                     .fix = TEXT(draw, "Upload 32-bit floats: in NumPy, dtype=np.float32.%s", trial_text(draw, take))});
    return true;
}

static bool check_reach(Draw *draw, unsigned location)
{
    const Attribute *attribute = &draw->take->state.attributes[location];
    const char *name = attribute_name(draw, location);
    unsigned long long held = elements_held(attribute), last = last_element(draw, attribute);
    if (last < held)
        return false;
    if (draw->take->call.index_size && !attribute->divisor && draw->first_vertex == 1 && last == held) {
        Take *take = take_copy(draw, draw->take);
        take->call.base_vertex--;
        report(
            draw,
            (Finding){FINDING_ONE_BASED_INDICES, ALWAYS,
                      TEXT(draw, "the indices run from 1 to %llu, but the %llu vertices of `%s` are numbered 0 to %llu",
                           last, held, name, held - 1),
                      .fix = TEXT(draw, "Subtract 1 from each index: OBJ files count from 1, and OpenGL from 0.%s",
                                  trial_text(draw, take))});
        return true;
    }
    report(draw,
           (Finding){FINDING_READ_PAST_BUFFER, ALWAYS,
                     TEXT(draw,
                          "the draw reads element %llu of `%s`, but its buffer of %u bytes holds only %llu, at "
                          "offset %lld and stride %u",
                          last, name, attribute->storage->size, held, (long long)attribute->offset, attribute->stride),
                     .fix = "A draw's count is in vertices, and glBufferData's size is in bytes. Beware of "
                            "sizeof on a pointer or a vector."});
    return true;
}

static bool check_indices(Draw *draw)
{
    const DrawCall *call = &draw->take->call;
    if (!call->index_size || call->first + (uint64_t)call->count * call->index_size <= call->indices->size)
        return false;
    report(draw,
           (Finding){FINDING_READ_PAST_BUFFER, ALWAYS,
                     TEXT(draw,
                          "the draw reads %u indices of %u bytes from offset %u, but the element buffer has %u bytes",
                          call->count, call->index_size, call->first, call->indices->size),
                     .fix = "Pass the number of indices as the count, and the type that they really have."});
    return true;
}

/* Programs declare large arrays and fill what they use, so only what the shader is sure to reach counts. */
static void check_block(Draw *draw, Stage stage, unsigned slot)
{
    const GlslStage *linked = &draw->linked->stages[stage];
    const GlslBlock *block = &draw->linked->blocks[linked->blocks[slot]];
    StorageRange range = draw->take->state.bindings[stage].blocks[slot];
    uint32_t size = range.storage ? range.size : 0;
    if (size >= shader_usage(linked->shader)->buffer_extent[1 + slot])
        return;
    draw->has_cause = true;
    report(draw,
           (Finding){FINDING_READ_PAST_BUFFER, ALWAYS,
                     TEXT(draw, "the uniform block `%s` needs %u bytes, and %s", block->name, block->size,
                          size ? TEXT(draw, "its buffer has %u", size) : "no buffer is bound to its binding point"),
                     .fix = size ? "Size the buffer by GL_UNIFORM_BLOCK_DATA_SIZE: std140 pads each vec3, and each "
                                   "element of an array, to 16 bytes."
                                 : "Give glUniformBlockBinding and glBindBufferBase the same binding point."});
}

void check_arrays(Draw *draw)
{
    uint32_t read = attributes_read(draw->linked->stages[STAGE_VERTEX].shader);
    bool found = check_indices(draw);
    for (unsigned location = 0; location < MAX_ATTRIBUTES && !found; location++) {
        found = read >> location & 1 && check_type(draw, location);
        if (!found && is_in_buffer(draw, location) && draw->first_vertex <= draw->last_vertex)
            found = check_stride(draw, location) || check_doubles(draw, location) || check_reach(draw, location);
    }
    draw->has_cause |= found;
    for (Stage stage = 0; stage < STAGE_COUNT; stage++) {
        const Shader *shader = draw->linked->stages[stage].shader;
        for (unsigned slot = 0; shader && slot < shader_info(shader)->block_count; slot++)
            check_block(draw, stage, slot);
    }
}
