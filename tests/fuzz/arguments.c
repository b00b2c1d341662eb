#include "fuzz/arguments.h"

#include <math.h>

enum { MOST_COUNT = 64, MEMORY = 40 << 20, PATTERN = 16 << 10, MOST_VALUES = 4 * MOST_COUNT * MOST_COUNT };

#define ONE_OF(table) (table)[take_below(sizeof(table) / sizeof *(table))]

_Alignas(16) uint8_t output[MEMORY];
GLsync last_sync;

static const uint8_t *next, *end;
static bool has_client_arrays;

/* Positions, small indices, noise, and then zeros. */
static struct {
    float positions[PATTERN / sizeof(float)];
    uint16_t indices[PATTERN / sizeof(uint16_t)];
    uint32_t noise[PATTERN / sizeof(uint32_t)];
    uint8_t zeros[MEMORY];
} memory;

static void fill_memory(void)
{
    Random random = {1};
    for (size_t i = 0; i < PATTERN / sizeof(float); i++) {
        memory.positions[i] = i % 4 == 3 ? 1 : random_between(&random, -1.3F, 1.3F);
        memory.indices[2 * i] = (uint16_t)random_below(&random, 12);
        memory.noise[i] = random_bits(&random);
    }
}

void start_taking(const uint8_t *data, size_t size)
{
    if (!memory.noise[0])
        fill_memory();
    next = data;
    end = data + size;
    has_client_arrays = false;
    last_sync = NULL;
}

bool input_is_left(void)
{
    return next < end;
}

uint8_t take_byte(void)
{
    return input_is_left() ? *next++ : 0;
}

static uint32_t take_bytes(int count)
{
    uint32_t value = 0;
    for (int i = 0; i < count; i++)
        value |= (uint32_t)take_byte() << 8 * i;
    return value;
}

uint32_t take_below(size_t limit)
{
    return take_bytes(limit > 256 ? 2 : 1) % limit;
}

GLbitfield take_bits(void)
{
    static const GLbitfield common[] = {0x4000, 0x4500, 0x100, 0x400, 1, 2, 3, 6, 0x12, 0x22, 0, ~0U};
    return take_below(8) < 7 ? ONE_OF(common) : take_bytes(4);
}

GLenum take_enum(const Enums *group)
{
    return take_below(16) < 15 ? group->values[take_below(group->count)] : take_bytes(2);
}

GLint take_integer(void)
{
    static const GLint edges[] = {-1,      -64,        255,       256,       16384,         65535,
                                  1 << 20, -(1 << 20), INT32_MAX, INT32_MIN, INT32_MAX - 8, 1 << 30};
    switch (take_below(8)) {
    case 7: return (GLint)take_bytes(4);
    case 6: return ONE_OF(edges);
    case 5: return (GLint)take_enum(&enums_Any);
    case 4: return take_count();
    case 3: return (GLint)take_below(4);
    default: return 0;
    }
}

GLint take_count(void)
{
    static const GLint common[] = {4, 1, 0, 2, 3, 8, 16, 1, 4, 6, 12, 32, MOST_COUNT, -1, INT32_MIN};
    uint8_t byte = take_byte();
    return byte < 192 ? common[byte % (sizeof common / sizeof *common)] : byte - 192;
}

GLint take_extent(void)
{
    return take_below(32) < 31 ? take_count() : INT32_MAX >> take_below(12);
}

GLint take_name(void)
{
    uint8_t byte = take_byte();
    return byte < 160 ? byte % 4 : byte < 240 ? byte % 40 : take_integer();
}

float take_float(void)
{
    static const float edges[] = {0, 1, -1, 0.5F, NAN, INFINITY, -INFINITY, 3e38F, -3e38F, 1e-40F, 0x1p31F, 1e6F};
    switch (take_below(4)) {
    case 3: return (float)take_integer();
    case 2: return ONE_OF(edges);
    default: return (float)(int8_t)take_byte() / 64;
    }
}

GLsync take_sync(void)
{
    return take_below(4) < 3 ? last_sync : (GLsync)(intptr_t)take_integer();
}

static GLint peek(GLenum name)
{
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

GLuint take_list(void)
{
    GLuint list = take_below(4), open = peek(GL_LIST_INDEX);
    return open && list >= open ? 0 : list;
}

GLsizei take_list_count(void)
{
    return peek(GL_LIST_INDEX) ? 0 : take_count();
}

GLint take_vertex(void)
{
    return has_client_arrays ? (GLint)take_below(MOST_COUNT) : take_integer();
}

GLenum take_index_type(void)
{
    static const GLenum types[] = {GL_UNSIGNED_SHORT, GL_UNSIGNED_BYTE, GL_FLOAT, GL_UNSIGNED_INT};
    return types[take_below(has_client_arrays ? 3 : 4)];
}

const void *take_data(void)
{
    uint8_t byte = take_byte();
    return (const uint8_t *)&memory + (size_t)(byte % 4) * PATTERN + (size_t)(byte / 4) * 16;
}

const void *take_address(GLenum binding)
{
    return peek(binding) ? (const void *)(intptr_t)take_integer() : take_data();
}

const void *take_array(void)
{
    has_client_arrays |= !peek(GL_ARRAY_BUFFER_BINDING);
    return take_address(GL_ARRAY_BUFFER_BINDING);
}

const void *take_pixel_output(void)
{
    return peek(GL_PIXEL_PACK_BUFFER_BINDING) ? (const void *)(intptr_t)take_integer() : output;
}

const char *take_string(void)
{
    /* A call may be told that a string has up to MOST_COUNT characters. */
    static const char strings[][MOST_COUNT + 1] = {"position",
                                                   "uv",
                                                   "shift",
                                                   "shift[1]",
                                                   "shift[99999999999]",
                                                   "shift[",
                                                   "image",
                                                   "Block",
                                                   "which",
                                                   "result",
                                                   "gl_Position",
                                                   "",
                                                   "[]",
                                                   "gl_NextBuffer",
                                                   "void main() {}",
                                                   "void main() { gl_Position = gl_Vertex; }"};
    return ONE_OF(strings);
}

/* The body of a function that gives an array in which a few values from the input repeat. */
#define TAKE_VALUES(Type, length, take)                                                                                \
    static Type values[length];                                                                                        \
    size_t period = 1 + take_below(5);                                                                                 \
    for (size_t i = 0; i < (length); i++)                                                                              \
        values[i] = i < period ? (take) : values[i - period];                                                          \
    return values

const void *const *take_index_lists(void)
{
    TAKE_VALUES(const void *, MOST_COUNT, take_address(GL_ELEMENT_ARRAY_BUFFER_BINDING));
}

const char *const *take_strings(void)
{
    TAKE_VALUES(const char *, MOST_COUNT, take_string());
}

const GLint *take_counts(void)
{
    TAKE_VALUES(GLint, MOST_COUNT, (GLint)take_below(MOST_COUNT));
}

const GLint *take_integers(void)
{
    TAKE_VALUES(GLint, 4 * MOST_COUNT, take_name());
}

const GLenum *take_enums(const Enums *group)
{
    TAKE_VALUES(GLenum, MOST_COUNT, take_enum(group));
}

const float *take_floats(void)
{
    TAKE_VALUES(float, MOST_VALUES, take_float());
}

const double *take_doubles(void)
{
    TAKE_VALUES(double, MOST_VALUES, take_float());
}
