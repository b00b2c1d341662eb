/* Every CPU path, architecture and compiler renders the same bytes: those whose hashes are in frames.txt.
 * With --write, this writes that file instead. */
#include <inttypes.h>
#include <stdio.h>

#include "hashes/frames.h"

static const uint64_t fnv_basis = 0xcbf29ce484222325, fnv_prime = 0x100000001b3;

static FILE *hashes;
static bool is_writing;
static uint64_t hash = fnv_basis;
static int differences;

void hash_bytes(const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * fnv_prime;
}

void end_frame(const char *name, ...)
{
    char text[100], line[200], expected[200] = "";
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(text, sizeof text, name, arguments);
    va_end(arguments);
    snprintf(line, sizeof line, "%016" PRIx64 " %s\n", hash, text);
    hash = fnv_basis;
    if (is_writing) {
        fputs(line, hashes);
    } else if (!fgets(expected, sizeof expected, hashes) || strcmp(line, expected) != 0) {
        print_error("differs: %s", line);
        differences++;
    }
}

static void all_are_as_recorded(void **state)
{
    (void)state;
    assert_true(is_writing || fgetc(hashes) == EOF);
    if (differences)
        fail_msg("%d frames differ. If rendering was meant to change, run ./dev hashes", differences);
}

int main(int count, char **arguments)
{
    is_writing = count > 1 && strcmp(arguments[1], "--write") == 0;
    hashes = fopen(HASHES, is_writing ? "w" : "r");
    if (!hashes) {
        perror(HASHES);
        return 1;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hash_recipes),  COMPAT_TEST(hash_texture_formats), CORE_TEST(hash_filters),
        CORE_TEST(hash_texture_targets), CORE_TEST(hash_target_formats),    CORE_TEST(hash_shaders),
        CORE_TEST(hash_vertex_formats),  COMPAT_TEST(hash_fixed_function),  cmocka_unit_test(all_are_as_recorded),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return fclose(hashes) ? 1 : failures;
}
