/* What shaders compute. Each lane has its own input, so branches and indices diverge. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "glsl/support.h"

/* `globals` and `body` see the lane's number as `i` and `x`, and leave the answer in `r`. */
static Machine *run_body(const char *globals, const char *body)
{
    char source[2048];
    snprintf(source, sizeof source,
             V330 "in float x; %s void main() { int i = int(x); float r; %s gl_Position = vec4(r); }", globals, body);
    GlslProgram *program = link_sources((Sources){.vertex = source}, NULL);
    Machine *machine = new_machine(program);
    for (int lane = 0; lane < LANES; lane++)
        machine->inputs[0][SLOT_ATTRIBUTE][lane].f = (float)lane;
    run_stage(program, STAGE_VERTEX, machine);
    glsl_program_free(program);
    return machine;
}

enum { CHECKED_LANES = 6 };

typedef struct Case {
    const char *globals, *body;
    float expected[CHECKED_LANES];
} Case;

static void check_cases(const Case *cases, size_t count)
{
    for (const Case *one = cases; one < cases + count; one++) {
        Machine *machine = run_body(one->globals, one->body);
        for (int lane = 0; lane < CHECKED_LANES; lane++)
            if (machine->outputs[SLOT_POSITION][lane].f != one->expected[lane])
                fail_msg("%s\nlane %d gives %.9g, not %.9g", one->body, lane, machine->outputs[SLOT_POSITION][lane].f,
                         one->expected[lane]);
        free(machine);
    }
}

/* clang-format off */
static void operators(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"", "r = 1 + x * 2 - 3 * x;", {1, 0, -1, -2, -3, -4}},
        {"", "r = (i - 3) / 2 * 10 + i % 3;", {-10, -9, 2, 0, 1, 12}},
        {"", "r = float((i << 2 | 1) ^ 3) + float(uint(-i) >> 31) + float(~i & 1);", {3, 7, 12, 15, 20, 23}},
        {"", "r = x / 3.0 * 3.0 + mod(49.0 + x, 49.0 + x);", {0, 1, 2, 3, 4, 5}},
        {"", "int a = i++, b = ++i; r = a * 10 + b;", {2, 13, 24, 35, 46, 57}},
        {"", "int n = 0; bool b = i > 1 && ++n > 0 || (n += 10) < 0; r = n + int(b);", {10, 10, 2, 2, 2, 2}},
        {"", "int n = 0; r = i < 2 ? n++ : n--; r += n;", {1, 1, -1, -1, -1, -1}},
        {"", "vec4 v = vec4(1, 2, 3, 4); v.wx = v.xy * x; v.zy.x += 1; r = dot(v, vec4(1, 0, 10, 100));",
         {40, 142, 244, 346, 448, 550}},
        {"", "r = (mat2x3(1, 2, 3, 4, 5, 6) * vec2(x, 1)).z + (vec3(1, 0, x) * mat2x3(1, 2, 3, 4, 5, 6)).y;",
         {10, 19, 28, 37, 46, 55}},
        {"", "mat2 m = mat2(0, 1, 1, x); m *= m; r = m[1][1] + mat3(m)[2][2] + mat2(x)[0][1];", {2, 3, 6, 11, 18, 27}},
        {"struct S { vec2 v; int a[2]; };", "r = float(S(vec2(1, x), int[](i, 2)) == S(vec2(1, 2), int[](2, 2)));",
         {0, 0, 1, 0, 0, 0}},
        {"const float c = max(sqrt(16.0), length(vec2(3, 4))); float a[int(c)];", "r = a.length() + c + a[2];",
         {10, 10, 10, 10, 10, 10}},
        {"", "r = 1e2 + .5 + 25e-2f + 0x10 + 010 + 2u;", {126.75f, 126.75f, 126.75f, 126.75f, 126.75f, 126.75f}},
    };
    check_cases(cases, COUNT(cases));
}

static void control_flow(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"", "if (i == 0) r = 7; else if (i < 3) r = 8; else if (false) r = 0; else r = 9;", {7, 8, 8, 9, 9, 9}},
        {"", "for (int k = 0; k < i; k++) { if (k == 1) continue; if (k == 4) break; r += k + 1; }", {0, 1, 1, 4, 8, 8}},
        {"", "do r++; while (r < x);", {1, 1, 2, 3, 4, 5}},
        {"", "while (bool more = i-- > 0) { float fresh; fresh += 2; r += fresh; }", {0, 2, 4, 6, 8, 10}},
        {"", "switch (i) { case 1: r = 1; case 2: int t = 10; r += t; break; default: r = 100; case 4: t = 5; r += t; }",
         {105, 11, 10, 105, 5, 105}},
        {"", "for (int k = 0; k < 3; k++) { switch (i - k) { case 0: continue; case 1: break; default: r += 10; } r++; }",
         {22, 12, 12, 23, 33, 33}},
        {"float f(int n) { for (int k = 0; ; k++) if (k * k >= n) return float(k); }", "r = f(i);", {0, 1, 2, 2, 2, 3}},
        {"void f(inout float a, out int b, float c) { c++; b = 2; if (a > 3) return; a += c; }",
         "float b; r = x; f(r, b, x); r += b + x;", {3, 6, 9, 12, 10, 12}},
        {"float g = x * 2; float f() { return g++; } float f(float a, float b) { return a * 10 + b; }",
         "r = f(f(), f());", {1, 23, 45, 67, 89, 111}},
    };
    check_cases(cases, COUNT(cases));
}

static void indices_are_dynamic_and_clamped(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"", "r = vec4(1, 2, 3, 4).wzyx[i];", {4, 3, 2, 1, 1, 1}},
        {"", "vec3 v = vec3(0); v.zxy[i] = 1; r = dot(v, vec3(1, 2, 3));", {3, 1, 2, 2, 2, 2}},
        {"", "mat2 m = mat2(1, 2, 3, 4); m[i & 1][i >> 1] = 0; r = m[0][0] + m[0][1] + m[1][0] + m[1][1];",
         {9, 7, 8, 6, 8, 6}},
        {"struct S { float a[2], b; };", "S s[3]; s[1].b = 5; s[i].a[i] = 1; r = s[1].a[1] + s[2].a[1] * 2 + s[i].b;",
         {0, 6, 2, 2, 2, 2}},
        {"const vec2 t[9] = vec2[](vec2(0), vec2(1), vec2(2), vec2(3), vec2(4), vec2(5), vec2(6), vec2(7), vec2(8));",
         "r = t[i * 2].y + t[1].x;", {1, 3, 5, 7, 9, 9}},
        {"float pick(float a[10], int k) { return a[k]; }",
         "r = pick(float[](x, 1, 2, 3, 4, 5, 6, 7, 8, 9), i * 2);", {0, 2, 4, 6, 8, 9}},
        {"uniform bool b[3] = bool[](true, false, true); uniform mat2 m[2] = mat2[](mat2(1), mat2(5, 6, 7, 8));",
         "r = b[i] ? m[i][1][i & 1] : -1;", {0, -1, 7, 8, 7, 8}},
    };
    check_cases(cases, COUNT(cases));
}

static void exact_builtins(void **state)
{
    (void)state;
    static const Case cases[] = {
        {"", "r = sign(x - 2) + step(3, x) * 10 + clamp(i, 1, 2) * 100;", {99, 99, 200, 211, 211, 211}},
        {"", "r = mix(0.1, 0.7, step(1, x)) + smoothstep(1, 3, x);", {0.1f, 0.7f, 0.7f + 0.5f, 1.7f, 1.7f, 1.7f}},
        {"", "float nan = (x - x) / (x - x); r = max(x, nan) + min(nan, x) + max(1, nan) + float(1 << i + 30 >> 28);",
         {5, -5, 5, 7, 9, 11}},
        {"", "float whole; r = modf(-x * 0.75, whole) + whole * 10 + roundEven(x / 2);",
         {0, -0.75f, -9.5f, -18.25f, -28, -28.75f}},
        {"", "r = cross(vec3(x, 0, 0), vec3(0, 2, 0)).z + reflect(vec2(1, -x), vec2(0, 1)).y;", {0, 3, 6, 9, 12, 15}},
        {"", "r = faceforward(2.0, x - 2, 1.0) + refract(vec2(1, 0), vec2(0, 1), 2.0).x;", {2, 2, -2, -2, -2, -2}},
        {"", "r = determinant(mat3(x, 1, 0, 0, 2, 1, 1, 0, 3)) + transpose(outerProduct(vec2(1, 2), vec3(x)))[1].z;",
         {1, 9, 17, 25, 33, 41}},
        {"", "mat4 m = mat4(2); m[3] = vec4(x, 4, 6, 1); m[1].x = 2; r = (inverse(m) * m)[3].w + inverse(m)[3].x;",
         {3, 2.5f, 2, 1.5f, 1, 0.5f}},
        {"", "r = float(all(lessThan(ivec2(i, 1), ivec2(3)))) + 2 * float(any(not(equal(vec2(x, 1), vec2(1)))));",
         {3, 1, 3, 2, 2, 2}},
        {"", "r = float(floatBitsToUint(x / x) >> 22) + float(isnan(x / x)) + float(isinf(1 / (x - 1)));",
         {512, 255, 254, 254, 254, 254}},
    };
    check_cases(cases, COUNT(cases));
}
/* clang-format on */

static void functions_agree_with_libm(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double (*reference)(double);
        float low, high;
    } functions[] = {
        {"sin", sin, -3, 3},     {"cos", cos, -3, 3},     {"tan", tan, -1.4f, 1.4f},     {"asin", asin, -1, 1},
        {"acos", acos, -1, 1},   {"atan", atan, -9, 6},   {"sinh", sinh, -4, 4},         {"cosh", cosh, -4, 4},
        {"tanh", tanh, -2, 148}, {"asinh", asinh, -9, 6}, {"atanh", atanh, -0.9f, 0.9f}, {"acosh", acosh, 1, 16},
        {"exp", exp, -5, 5},     {"log", log, 0.5f, 8},
    };
    for (size_t i = 0; i < COUNT(functions); i++) {
        char body[256];
        snprintf(body, sizeof body, "gl_PointSize = mix(%f, %f, x / 15); r = %s(gl_PointSize);", functions[i].low,
                 functions[i].high, functions[i].name);
        Machine *machine = run_body("", body);
        for (int lane = 0; lane < LANES; lane++) {
            double expected = functions[i].reference(machine->outputs[SLOT_POINT_SIZE][lane].f);
            if (!(fabs(machine->outputs[SLOT_POSITION][lane].f - expected) <= 1e-6 * fmax(fabs(expected), 1)))
                fail_msg("%s is wrong in lane %d", functions[i].name, lane);
        }
        free(machine);
    }
    Machine *machine = run_body("", "r = atan(sin(x * 0.4 - 3), cos(x * 0.4 - 3));");
    for (int lane = 0; lane < LANES; lane++)
        assert_float_equal(machine->outputs[SLOT_POSITION][lane].f, lane * 0.4 - 3, 2e-6);
    free(machine);
}

static void packing_round_trips(void **state)
{
    (void)state;
    GlslProgram *program = link_sources(
        (Sources){.vertex = ES300 "in vec2 v; void main() {"
                                  "gl_Position.xy = uintBitsToFloat(uvec2(packSnorm2x16(v), packHalf2x16(v)));"
                                  "gl_Position.zw = unpackUnorm2x16(packUnorm2x16(v)) + unpackSnorm2x16(0x80007fffu) + "
                                  "unpackHalf2x16(0x3c00u); }"},
        NULL);
    Machine *machine = new_machine(program);
    machine->inputs[0][SLOT_ATTRIBUTE][0].f = -0.5f;
    machine->inputs[0][SLOT_ATTRIBUTE + 1][0].f = 2;
    run_stage(program, STAGE_VERTEX, machine);
    assert_int_equal(machine->outputs[SLOT_POSITION][0].u, 0x7fffc000);
    assert_int_equal(machine->outputs[SLOT_POSITION + 1][0].u, 0x4000b800);
    assert_true(machine->outputs[SLOT_POSITION + 2][0].f == 2 && machine->outputs[SLOT_POSITION + 3][0].f == 0);
    free(machine);
    glsl_program_free(program);
}

static void fragments_sample_discard_and_differentiate(void **state)
{
    (void)state;
    GlslProgram *program = link_sources(
        (Sources){
            .fragment =
                "struct Layer { float bias; sampler2D image; }; uniform Layer layers[3]; uniform sampler2DShadow depth;"
                "vec4 look(Layer layer, vec3 at) { return texture2DProj(layer.image, at, layer.bias); }"
                "void main() { float x = gl_FragCoord.x; if (x > 7.0) discard;"
                "gl_FragData[0] = look(layers[int(x)], vec3(x, 6, 2)); gl_FragData[1].x = dFdx(x * x);"
                "gl_FragData[2] = shadow2D(depth, vec3(1, 2, 0.5)); }"},
        NULL);
    Machine *machine = new_machine(program);
    uniform_words(machine, program, "layers[1].image")->i = 4;
    uniform_words(machine, program, "layers[1].bias")->f = 0.25f;
    uniform_words(machine, program, "layers[2].image")->i = 5;
    uniform_words(machine, program, "depth")->i = 6;
    for (int lane = 0; lane < LANES; lane++)
        machine->inputs[0][SLOT_FRAG_COORD][lane].f = (float)lane;
    run_stage(program, STAGE_FRAGMENT, machine);
    Word(*color)[LANES] = &machine->outputs[SLOT_COLOR];
    assert_true(color[0][0].f == 0 && color[0][1].f == 4000.5f && color[0][2].f == 5001 && color[0][6].f == 5003);
    assert_true(color[1][1].f == 3 && color[2][1].f == 0.25f && color[4][2].f == 5);
    assert_true(color[8][0].f == 6001 && color[11][0].f == 0.5f);
    assert_true(!machine->discarded[7].u && machine->discarded[8].u);
    assert_false(shader_usage(program->stages[STAGE_FRAGMENT].shader)->writes[SLOT_COLOR + 12]);
    free(machine);
    glsl_program_free(program);
}

static void geometry_shaders_emit(void **state)
{
    (void)state;
    GlslProgram *program = link_sources(
        (Sources){.vertex = V330 "out Data { float unread, step; } data; void main() { data.step = 1; }",
                  .geometry = V330
                  "layout(triangles) in; layout(points, max_vertices = 3) out;"
                  "in Data { float unread, step; } data[]; void main() { for (int i = 0; i < gl_PrimitiveIDIn; i++) {"
                  "gl_Position = gl_in[i].gl_Position + data[2].step; EmitVertex(); } }"},
        NULL);
    const ShaderInfo *info = shader_info(program->stages[STAGE_GEOMETRY].shader);
    assert_true(program->geometry_input == TOPOLOGY_TRIANGLES && info->input_vertices == 3);
    assert_true(info->output_topology == TOPOLOGY_POINTS && info->max_vertices == 3);
    Machine *machine = new_machine(program);
    for (int lane = 0; lane < 4; lane++) {
        machine->inputs[0][SLOT_PRIMITIVE_ID][lane].i = lane;
        for (int vertex = 0; vertex < 3; vertex++) {
            machine->inputs[vertex][SLOT_POSITION][lane].f = (float)vertex;
            machine->inputs[vertex][SLOT_VARYING][lane].f = (float)(10 * vertex);
        }
    }
    run_stage(program, STAGE_GEOMETRY, machine);
    for (int lane = 0; lane < 4; lane++) {
        assert_int_equal(machine->emitted_count[lane].i, lane);
        for (int vertex = 0; vertex < lane; vertex++)
            assert_true(machine->emitted_x[vertex][lane].f == (float)(20 + vertex));
    }
    free(machine);
    glsl_program_free(program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators),
        cmocka_unit_test(control_flow),
        cmocka_unit_test(indices_are_dynamic_and_clamped),
        cmocka_unit_test(exact_builtins),
        cmocka_unit_test(functions_agree_with_libm),
        cmocka_unit_test(packing_round_trips),
        cmocka_unit_test(fragments_sample_discard_and_differentiate),
        cmocka_unit_test(geometry_shaders_emit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
