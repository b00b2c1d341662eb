/* Random valid shaders give the same results on every back end as on a plain walk of their unoptimised IR.
 *
 * The walked shader has uniforms where the compiled one has known numbers, so folding and unrolling are compared too.
 * CLIPSPACE_TEST_PROGRAMS says how many to try. */
#include <stdio.h>
#include <stdlib.h>

#include "glsl/support.h"
#include "jit/walker.h"

enum { PROGRAMS = 150, FUNCTIONS = 3, MOST_RULES = 48 };

/* In a rule, $x is anything that symbol x makes, # a digit from 0 to 2, and @ an earlier function. When the depth is
 * spent, only a symbol's first `leaves` rules are used. */
typedef struct Symbol {
    char name;
    unsigned leaves;
    const char *rules[MOST_RULES];
} Symbol;

/* clang-format off */
static const Symbol grammar[] = {
    {'f', 7, {"f#", "kf#", "uf[#]", "position[#]", "v#.y", "s.weights[#]", "x",
        "($f + $f)", "($f - $f)", "($f * $f)", "($f * $f + $f)", "($f - $f * $f)", "($f / (abs($f) + 0.5))", "(-$f)",
        "min($f, $f)", "max($f, $f)", "clamp($f, -1.0, $f)", "mix($f, $f, $f)", "step($f, $f)", "floor($f)", "fract($f)",
        "sign($f)", "roundEven($f)", "mod($f, 3.0)", "sqrt(abs($f))", "sin($f)", "cos($f)", "atan($f)", "exp2(sin($f))",
        "log(abs($f) + 1.0)", "smoothstep(-2.0, 3.0, $f)", "dot($v, $v)", "length($v)", "$v[$n]", "table[$i & 7]",
        "uf[$n]", "m[$n][$n]", "float($i % 100)", "float($u >> 24)", "float($b)", "($b ? $f : $f)", "@($f, f#)",
        "float[3]($f, kf#, 2.0)[$n]", "determinant($m)"}},
    {'i', 5, {"i#", "ki#", "ui", "gl_VertexID", "s.count",
        "($i + $i)", "($i - $i)", "($i * $i)", "($i / (($i & 15) + 1))", "(($i & 0xffff) % (($i & 7) + 1))", "(~$i)",
        "($i & $i)", "($i | $i)", "($i ^ $i)", "($i << ($i & 31))", "($i >> ($i & 31))", "abs($i)", "min($i, $i)",
        "sign($i)", "int(tidy($f))", "int($u)", "int($b)", "($b ? $i : $i)", "(i#++)", "(i# -= $i)", "($i, $i)"}},
    {'u', 2, {"uint(i#)", "uint(ki#)", "($u * 2654435761u)", "($u >> ($u & 31u))", "($u / ($u | 1u))", "max($u, $u)",
        "uint($i)", "floatBitsToUint(abs(tidy($f)) + 1.0)"}},
    {'n', 2, {"#", "(ki# & 1)", "($i & 1)", "int($u % 3u)"}},
    {'b', 3, {"(x < kf#)", "(ui > ki#)", "(ki# > ki#)", "($f < $f)", "($f >= $f)", "($i == $i)", "($i < $i)", "($u <= $u)",
        "(($i & 1) != 0)", "($b && $b)", "($b || $b)", "($b ^^ $b)", "(!$b)", "any(lessThan($v, $v))", "($v == $v)"}},
    {'v', 3, {"v#", "position.zxy", "vec3(kf#, x, uf[#])", "vec3($f, $f, $f)", "($v + $v)", "($v * $f)", "($m * $v)",
        "($v * $m)", "$v.yzz", "cross($v, $v)", "reflect($v, $v)", "normalize(abs($v) + 1.0)", "($b ? $v : $v)",
        "mix($v, $v, greaterThan($v, $v))", "m[$n]"}},
    {'m', 2, {"m", "mat3(kf#)", "transpose($m)", "($m * $m)", "mat3($v, $v, $v)", "outerProduct($v, $v)"}},
    /* Statements, and those that only a loop's body may have. */
    {'S', 5, {"f# = tidy($f);", "i# = $i;", "v# = tidy($v);", "table[$i & 7] = tidy($f);", "x = tidy($f);",
        "v#.zx = tidy($v).xy;", "v#[$n] = tidy($f);", "m[$n] = tidy($v);", "s.weights[$n] = tidy($f);", "s.count += $i;",
        "{ Record t = s; $S if ($b) s = t; }", "{ float x = tidy($f); $S $S f# = x; }", "{ $S $S $S }",
        "if ($b) { $S $S }", "if ($b) { $S } else { $S }", "if ($b) { $S return tidy($f); }",
        "for (int n = 0; n < ($i & 3); n++) { $L i# += n; $L }", "for (int n = 0; n < 3; n++) { $L table[n] += x; $L }",
        "for (int n = ki# & 3; n > 0; n--) { $L $L }", "{ int n = 0; do { $L $L } while (++n < 3 && $b); }",
        "switch ($i & 3) { case 0: $S case 1: $S break; case 2: if ($b) break; default: $S }"}},
    {'L', 1, {"$S", "$S $S", "if ($b) break;", "if ($b) { $S continue; }", "if ($b) { $L } else { $L }",
        "switch ($n) { case 1: continue; case 2: $S }"}},
};
/* clang-format on */

static const char heading[] =
    V330 "in vec4 position; uniform float uf[3] = float[](0.75, -2.5, 11.0); uniform int ui = 2;\n"
         "struct Record { int count; float weights[3]; } s; mat3 m; float table[8];\n"
         "float f0, f1, f2; int i0, i1, i2; vec3 v0, v1, v2;\n"
         "float tidy(float a) { return clamp(a, -50.0, 50.0); } vec3 tidy(vec3 a) { return clamp(a, -50.0, 50.0); }\n"
         "float g0(float x, inout float y) { y = tidy(x - y); return x; }\n";

static const char ending[] =
    "out vec4 results[6]; flat out ivec4 counts; void main() {\n"
    "f0 = position.x; v1 = position.yzw; i2 = gl_VertexID * 7; m = mat3(position.w); float y = f0;\n"
    "gl_Position = vec4(g1(position.z, y) + g2(f1, y) + g3(position.y, y), f0, f1, f2); counts = ivec4(i0, i1, i2, "
    "s.count);\n"
    "results = vec4[](vec4(v0, y), vec4(v1, s.weights[0]), vec4(v2, s.weights[1]), vec4(m * vec3(1, 2, 3), "
    "s.weights[2]),"
    "vec4(table[0], table[1], table[2], table[3]), vec4(table[4], table[5], table[6], table[7])); }\n";

typedef struct Writer {
    FILE *file;
    Random random;
    unsigned functions;
} Writer;

static const char *pick_rule(Writer *writer, char name, int depth)
{
    const Symbol *symbol = grammar;
    while (symbol->name != name)
        symbol++;
    unsigned count = symbol->leaves;
    while (depth > 0 && symbol->rules[count])
        count++;
    return symbol->rules[random_below(&writer->random, count)];
}

static void expand(Writer *writer, const char *rule, int depth)
{
    for (; *rule; rule++) {
        if (*rule == '$') {
            rule++;
            expand(writer, pick_rule(writer, *rule, depth), *rule == 'L' ? depth : depth - 1);
        } else if (*rule == '#') {
            fprintf(writer->file, "%u", random_below(&writer->random, 3));
        } else if (*rule == '@') {
            fprintf(writer->file, "g%u", random_below(&writer->random, writer->functions));
        } else {
            fputc(*rule, writer->file);
        }
    }
}

/* `qualifier` goes before the numbers that the compiler may or may not know. */
static char *write_shader(uint64_t seed, const char *qualifier)
{
    char *source = NULL;
    size_t size = 0;
    Writer writer = {open_memstream(&source, &size), {seed}, 1};
    fputs(heading, writer.file);
    for (int i = 0; i < 3; i++) {
        int whole = (int)random_below(&writer.random, 8) - 2, halves = (int)random_below(&writer.random, 8) - 3;
        fprintf(writer.file, "%s int ki%d = %d; %s float kf%d = %d.0 / 2.0;\n", qualifier, i, whole, qualifier, i,
                halves);
    }
    for (; writer.functions <= FUNCTIONS; writer.functions++) {
        fprintf(writer.file, "float g%u(float x, inout float y) {\n", writer.functions);
        expand(&writer, "$S\n$S\n$S\ny = tidy($f);\n$S\nreturn tidy($f); }\n", 3 + (int)writer.functions);
    }
    fputs(ending, writer.file);
    fclose(writer.file);
    return source;
}

static Machine *prepare_machine(const GlslProgram *program, uint64_t seed)
{
    Machine *machine = new_machine(program);
    Random random = {~seed};
    for (int lane = 0; lane < LANES; lane++) {
        machine->inputs[0][SLOT_VERTEX_ID][lane].i = lane;
        for (int i = 0; i < 4; i++)
            machine->inputs[0][SLOT_ATTRIBUTE + i][lane].f = random_between(&random, -3, 3);
    }
    return machine;
}

/* Folding may change the sign of a zero. */
static void compare(const Machine *machine, const Machine *expected, const char *source, Isa isa)
{
    for (Slot slot = 0; slot < VERTEX_SLOTS; slot++) {
        for (int lane = 0; lane < LANES; lane++) {
            uint32_t found = machine->outputs[slot][lane].u, wanted = expected->outputs[slot][lane].u;
            if (found != wanted && (found | wanted) << 1) {
                fputs(source, stderr);
                fail_msg("%s: slot %d of lane %d is %08x, not %08x", isa_name(isa), slot, lane, found, wanted);
            }
        }
    }
}

static void check_shader(uint64_t seed)
{
    char *opaque = write_shader(seed, "uniform"), *known = write_shader(seed, "");
    GlslProgram *program = link_sources((Sources){.vertex = opaque}, NULL);
    Machine *expected = prepare_machine(program, seed);
    walk_routine(write_stage, &program->stages[STAGE_VERTEX], (const void *[IR_ARGUMENTS]){expected}, LANES);
    for (int folds = 0; folds < 2; folds++) {
        for (Isa isa = 0; isa < ISA_COUNT; isa++) {
            if (!cpu_supports(isa))
                continue;
            Machine *machine = prepare_machine(program, seed);
            assert_true(run_stage_on(program, STAGE_VERTEX, machine, isa));
            compare(machine, expected, folds ? known : opaque, isa);
            free(machine);
        }
        glsl_program_free(program);
        program = folds ? NULL : link_sources((Sources){.vertex = known}, NULL);
    }
    free(expected);
    free(opaque);
    free(known);
}

static void optimised_code_agrees_with_the_source(void **state)
{
    (void)state;
    uint64_t count = test_setting("CLIPSPACE_TEST_PROGRAMS", PROGRAMS);
    for (uint64_t seed = 1; seed <= count; seed++)
        check_shader(seed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(optimised_code_agrees_with_the_source)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
