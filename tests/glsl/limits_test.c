/* Large shaders work, absurd ones are refused with the limit's name, and neither needs much stack. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "glsl/support.h"

/* `before` and `after` repeat around `middle`. Each $ in them becomes the repeat's number, and each @ the next. */
typedef struct Pattern {
    const char *head, *before, *middle, *after, *tail;
    int repeats;
    const char *error; /* NULL if it links */
} Pattern;

static void repeat(FILE *file, const char *text, int repeats)
{
    for (int i = 0; i < repeats; i++) {
        for (const char *next = text; *next; next++) {
            if (*next == '$' || *next == '@')
                fprintf(file, "%d", i + (*next == '@'));
            else
                fputc(*next, file);
        }
    }
}

static char *spell_out(const Pattern *pattern)
{
    char *source = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&source, &size);
    fprintf(file, V330 "in float x;\n%s", pattern->head);
    repeat(file, pattern->before, pattern->repeats);
    fputs(pattern->middle, file);
    repeat(file, pattern->after, pattern->repeats);
    fputs(pattern->tail, file);
    fclose(file);
    return source;
}

/* Returns the log of what failed, or NULL. */
static void *build(void *source)
{
    GlslUnit *unit = glsl_compile(STAGE_VERTEX, GLSL_API_CORE, source, strlen(source));
    GlslProgram *program = glsl_link(&(GlslLinkOptions){.units = &unit, .unit_count = 1});
    char *log = program->linked ? NULL : strdup(glsl_unit_compiled(unit) ? program->log : glsl_unit_log(unit));
    glsl_program_free(program);
    glsl_unit_release(unit);
    return log;
}

static void check_patterns(const Pattern *patterns, size_t count)
{
#if defined(NDEBUG)
    enum { STACK = 256 << 10 };
#else
    enum { STACK = 4 << 20 }; /* sanitizers and unoptimised code have far larger frames */
#endif
    for (const Pattern *pattern = patterns; pattern < patterns + count; pattern++) {
        char *source = spell_out(pattern);
        void *log = NULL;
        pthread_t thread;
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, STACK);
        assert_int_equal(pthread_create(&thread, &attributes, build, source), 0);
        pthread_join(thread, &log);
        pthread_attr_destroy(&attributes);
        if (pattern->error)
            assert_contains(log ? log : pattern->before, pattern->error);
        else if (log)
            fail_msg("%s: %s", pattern->before, (char *)log);
        free(log);
        free(source);
    }
}

#define BEGIN "void main() { float r = x; "
#define END "; gl_Position = vec4(r); }"

static void large_shaders_link(void **state)
{
    (void)state;
    static const Pattern patterns[] = {
        {BEGIN, "float v$ = r * x + $.5; r = max(v$, x) * 0.5;\n", "", "", END, 50000, NULL},
        {BEGIN "r = ", "x * $.5 + ", "x", "", END, 20000, NULL},
        {BEGIN, "if (x < $.5) r = $.0; else ", "r = x", "", END, 5000, NULL},
        {BEGIN "switch (int(x)) {", "case $: r += $.0; break;", "}", "", END, 5000, NULL},
        {"float f0(float a) { return a; }", "float f@(float a) { return f$(a) + 1.0; }", BEGIN "r = f100(r)", "", END,
         100, NULL},
        {BEGIN "r = ", "(x + ", "x", ")", END, 64, NULL},
        {"struct Unused { mat4 a[65535]; };", "", BEGIN, "", END, 0, NULL},
    };
    check_patterns(patterns, COUNT(patterns));
}

static void limits_are_named(void **state)
{
    (void)state;
    static const char nesting[] = "nested deeper than the limit";
    static const Pattern patterns[] = {
        {BEGIN "r = ", "(", "x", ")", END, 10000, nesting},
        {BEGIN "r = ", "sin(", "x", ")", END, 10000, nesting},
        {BEGIN "r = ", "- ", "x", "", END, 10000, nesting},
        {BEGIN, "r = ", "x", "", END, 10000, nesting},
        {BEGIN "vec2(r)", ".yx", "", "", END, 10000, nesting},
        {BEGIN, "{", "", "}", END, 10000, nesting},
        {BEGIN, "while (x > 0) ", "r++", "", END, 10000, nesting},
        {"#if ", "(", "1", ")", "\n#endif", 10000, nesting},
        {"#define F(a) a\n", "F(", "1", ")", "", 1000, nesting},
        {"struct S0 { int a; };", "struct S@ { S$ a; };", "", "", "", 1000, "160 levels"},
        {"#define M0 ;\n", "#define M@ M$ M$\n", "M40", "", "", 40, "macros expand to more than the limit"},
        {"void f0() {}", "void f@() { f$(); }", BEGIN "f5000()", "", END, 5000, nesting},
        {"void f0() {}", "void f@() { f$(); f$(); }", BEGIN "f40()", "", END, 40, "larger than the limit"},
        {"mat4 a[1000000];", "", "", "", "", 0, "larger than the limit"},
        {"out mat4 a[100000];", "", BEGIN, "", END, 0, "inputs and outputs are larger than the limit"},
    };
    check_patterns(patterns, COUNT(patterns));
}

/* A shader as it is being typed. */
static void every_prefix_gives_a_verdict(void **state)
{
    (void)state;
    static const char source[] =
        V330 "#define SCALE(v) (v * 2.0)\n"
             "layout(std140) uniform B { mat4 m[2]; } b; struct S { vec2 a[2]; }; flat out int n;\n"
             "float f(inout S s, const int k) { switch (k) { case 0: return s.a[k].x; default: break; } return 1e1; }\n"
             "void main() { S s; for (int i = 0; i < 2; ++i) n += i > 0 ? int(f(s, i)) : 1; /* a */\n"
             "gl_Position = b.m[n] * SCALE(vec4(s.a[1], float[](0, 1)[n], 1)); }";
    for (size_t length = 0; length < sizeof source; length++) {
        GlslUnit *unit = glsl_compile(STAGE_VERTEX, GLSL_API_CORE, source, length);
        assert_true(glsl_unit_compiled(unit) != (strstr(glsl_unit_log(unit), "): error: ") != NULL));
        assert_true(glsl_unit_compiled(unit) || length + 1 < sizeof source);
        glsl_unit_release(unit);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_shaders_link),
        cmocka_unit_test(limits_are_named),
        cmocka_unit_test(every_prefix_gives_a_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
