/* The linker's rules, and what it tells the GL layer. */
#include <stdlib.h>

#include "glsl/support.h"

#define EMPTY "void main() {}"

static void mismatches_are_refused(void **state)
{
    (void)state;
    static const struct {
        Sources sources;
        const char *error;
    } cases[] = {
        {{.vertex = V330 "void f() {}"}, "no main function"},
        {{.vertex = V330 EMPTY, .second_vertex = V330 EMPTY}, "`main` is defined twice"},
        {{.vertex = V330 "void f(); void main() { f(); }"}, "never defined"},
        {{.vertex = V330 "void g(); void f() { g(); }" EMPTY, .second_vertex = V330 "void f(); void g() { f(); }"},
         "no recursion"},
        {{.vertex = V330 "int a = 1;" EMPTY, .second_vertex = V330 "int a = 2;"}, "different initializers"},
        {{.vertex = V330 "int a[]; void main() { a[5]; }", .second_vertex = V330 "int a[2];"}, "beyond its size"},
        {{.vertex = EMPTY}, "does not write gl_Position"},
        {{.vertex = ES300 EMPTY, .fragment = V330 EMPTY}, "its own version"},
        {{.vertex = V330 "uniform int u;" EMPTY, .fragment = V330 "uniform float u;" EMPTY}, "both `int` and `float`"},
        {{.vertex = ES300 "uniform int u;" EMPTY, .fragment = ES300 "uniform int u;" EMPTY}, "different precisions"},
        {{.vertex = V330 "uniform B { int a; };" EMPTY, .fragment = V330 "uniform B { int b; };" EMPTY}, "block `B`"},
        {{.vertex = V330 "out vec3 normal;" EMPTY, .fragment = V330 "in vec3 Normal; void main() { Normal; }"},
         "did you mean `normal`?"},
        {{.vertex = V330 "out vec3 v;" EMPTY, .fragment = V330 "in vec2 v;" EMPTY}, "`vec3` in the vertex shader"},
        {{.vertex = V330 "flat out vec3 v;" EMPTY, .fragment = V330 "in vec3 v;" EMPTY}, "interpolation"},
        {{.vertex = V330 EMPTY, .geometry = V330 "layout(points) in;" EMPTY}, "max_vertices"},
        {{.vertex = V330 "layout(location = 13) in mat4 m; void main() { m; }"}, "limit of 16 locations"},
        {{.vertex = V330 "uniform vec4 u[4097]; void main() { u[0]; }"}, "16384 uniform components"},
        {{.fragment = V330 "in vec4 v[33]; void main() { v == v; }"}, "128 varying components"},
        {{.fragment = V330 "layout(location = 1) out vec4 a, b; void main() { a = b; }"}, "shares its location"},
        {{.vertex = ES300 "layout(location = 1) in vec4 a, b;" EMPTY}, "shares its location"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        GlslProgram *program = try_link(cases[i].sources, NULL);
        assert_contains(program->log, cases[i].error);
        assert_true(!program->linked && !program->uniform_count && !program->stages[STAGE_VERTEX].shader);
        glsl_program_free(program);
    }
}

static void units_of_a_stage_share_globals_and_functions(void **state)
{
    (void)state;
    GlslProgram *program = link_sources(
        (Sources){.vertex = V330 "float total[]; void add(float); void main() { add(2); gl_Position.x = total[1]; }",
                  .second_vertex = V330 "float total[2] = float[](1, 3); void add(float x) { total[1] += x; }"},
        NULL);
    Machine *machine = new_machine(program);
    run_stage(program, STAGE_VERTEX, machine);
    assert_true(machine->outputs[SLOT_POSITION][0].f == 5);
    free(machine);
    glsl_program_free(program);
}

static void locations_come_from_layouts_bindings_and_order(void **state)
{
    (void)state;
    const GlslBinding attributes[] = {{"bound", 9, 0}, {"placed", 7, 0}, {"bound", 2, 0}},
                      outputs[] = {{"second", 0, 1}};
    GlslLinkOptions options = {.attribute_bindings = attributes,
                               .attribute_binding_count = COUNT(attributes),
                               .output_bindings = outputs,
                               .output_binding_count = COUNT(outputs)};
    GlslProgram *program = link_sources(
        (Sources){
            .vertex = V330 "in float first, unused; in mat2 wide; in float bound; layout(location = 5) in int placed;"
                           "void main() { gl_Position = vec4(first, wide[1].y, bound, placed); }",
            .fragment = V330 "out vec4 second; out vec3 color; void main() { second = vec4(2); color = vec3(3); }"},
        &options);
    const int32_t expected[] = {0, 3, 2, 5};
    assert_int_equal(program->attribute_count, COUNT(expected));
    for (size_t i = 0; i < COUNT(expected); i++)
        assert_int_equal(program->attributes[i].location, expected[i]);
    assert_true(shader_usage(program->stages[STAGE_VERTEX].shader)->reads[SLOT_ATTRIBUTE + 4 * 4 + 1]);
    Machine *machine = new_machine(program);
    run_stage(program, STAGE_FRAGMENT, machine);
    assert_true(machine->outputs[SLOT_SECOND_COLOR][0].f == 2 && machine->outputs[SLOT_COLOR][0].f == 3);
    assert_true(machine->outputs[SLOT_COLOR + 3][0].f == 1);
    free(machine);
    glsl_program_free(program);
}

static void each_stage_has_its_uniforms_together(void **state)
{
    (void)state;
    GlslProgram *program = link_sources(
        (Sources){.vertex = V330
                  "uniform float both, unused; uniform mat3 m; void main() { gl_Position.xyz = m * vec3(both); }",
                  .fragment =
                      V330 "struct L { vec2 c[2]; int n; }; uniform L lights[2]; uniform float both = 0.5; out vec2 c;"
                           "void main() { c = lights[lights[0].n].c[1] * both; }"},
        NULL);
    assert_null(uniform_named(program, "unused"));
    const GlslUniform *leaf = uniform_named(program, "lights[1].c");
    /* The array starts at the first whole row after `both`. */
    assert_true(leaf->offset == 48 + 20 && leaf->size == 2 && leaf->array_stride == 8 && leaf->type.gl_type == 0x8B50);
    assert_true(program->uniforms + program->locations[leaf->location + 1].uniform == leaf);
    assert_int_equal(program->locations[leaf->location + 1].element, 1);
    assert_true(((const float *)program->initial_store)[9] == 0.5f);
    const ShaderInfo *vertex = shader_info(program->stages[STAGE_VERTEX].shader);
    const ShaderInfo *fragment = shader_info(program->stages[STAGE_FRAGMENT].shader);
    assert_true(vertex->uniforms_begin == 0 && vertex->uniforms_end == 40);
    assert_true(fragment->uniforms_begin == 36 && fragment->uniforms_end == 88 && program->store_size == 88);
    glsl_program_free(program);
}

static void arrays_are_active_as_far_as_they_are_used(void **state)
{
    (void)state;
    GlslProgram *program =
        link_sources((Sources){.vertex = V330 "uniform vec2 part[9], whole[9], dynamic[9], given = vec2(1);"
                                              "void main() { vec2 copy[9] = whole; gl_Position.xy = part[3] + copy[0] "
                                              "+ dynamic[gl_VertexID]; copy[0].x++; }"},
                     NULL);
    assert_int_equal(uniform_named(program, "part")->size, 4);
    assert_int_equal(uniform_named(program, "whole")->size, 9);
    assert_int_equal(uniform_named(program, "dynamic")->size, 9);
    assert_int_equal(program->location_count, 23);
    glsl_program_free(program);
}

static void samplers_say_how_they_are_read(void **state)
{
    (void)state;
    GlslProgram *program =
        link_sources((Sources){.vertex = V330 "uniform sampler2DShadow old, scalar; uniform isampler3D cells;"
                                              "void main() { gl_Position = shadow2D(old, vec3(0)) + texture(scalar, "
                                              "vec3(0)) + texture(cells, vec3(0)); }"},
                     NULL);
    const GlslSampler *samplers = program->stages[STAGE_VERTEX].samplers;
    assert_true(samplers[0].shadow && !samplers[0].wants_first_word && samplers[1].wants_first_word);
    assert_true(!samplers[2].shadow && samplers[2].target == TEXTURE_3D && samplers[2].type == SAMPLE_INT);
    assert_int_equal(samplers[2].offset, uniform_named(program, "cells")->offset);
    glsl_program_free(program);
}

static void blocks_are_laid_out_as_std140(void **state)
{
    (void)state;
    GlslProgram *program = link_sources(
        (Sources){.vertex =
                      V330 "struct S { bool b; vec2 v; }; layout(std140) uniform B { float f; vec3 v; float g, a[2];"
                           "layout(row_major) mat2x3 m; S s[2]; } b[2]; in int i;"
                           "void main() { gl_Position = vec4(b[1].m[i][i], b[1].m[0].z, b[1].s[i].v.y, b[1].a[i]); }"},
        NULL);
    static const struct {
        const char *name;
        uint32_t offset;
    } members[] = {{"B.f", 0},  {"B.v", 16},       {"B.g", 28},      {"B.a", 32},
                   {"B.m", 64}, {"B.s[0].v", 120}, {"B.s[1].b", 128}};
    for (size_t i = 0; i < COUNT(members); i++)
        assert_int_equal(uniform_named(program, members[i].name)->offset, members[i].offset);
    assert_true(uniform_named(program, "B.m")->row_major && uniform_named(program, "B.a")->array_stride == 16);
    assert_true(program->block_count == 2 && program->blocks[1].size == 144 && program->blocks[1].uniform_count == 9);
    assert_string_equal(program->blocks[program->stages[STAGE_VERTEX].blocks[0]].name, "B[1]");
    Machine *machine = new_machine(program);
    for (int word = 0; word < 36; word++)
        machine->buffers[1][word].i = 4 * word;
    machine->inputs[0][SLOT_ATTRIBUTE][0].i = 1;
    run_stage(program, STAGE_VERTEX, machine);
    const int32_t offsets[] = {84, 96, 140, 48};
    for (int i = 0; i < 4; i++)
        assert_int_equal(machine->outputs[SLOT_POSITION + i][0].i, offsets[i]);
    free(machine);
    glsl_program_free(program);
}

static void only_varyings_that_are_read_or_captured_are_written(void **state)
{
    (void)state;
    Sources sources = {
        .vertex =
            V330 "out vec4 a; flat out int b; out B { float c[2]; } named; out float dropped;"
                 "void main() { a = vec4(1, 2, 3, 4); b = 5; named.c[1] = 6; dropped = 7; gl_Position = vec4(8); }",
        .fragment = V330 "centroid in vec4 a; flat in int b; out vec2 color; void main() { color = vec2(a.z, b); }"};
    const char *names[] = {"B.c[1]", "b", "gl_Position", "b"};
    GlslLinkOptions options = {.feedback_names = names, .feedback_name_count = 3};
    GlslProgram *program = link_sources(sources, &options);
    const ShaderInfo *info = shader_info(program->stages[STAGE_FRAGMENT].shader);
    assert_true(info->varying_count == 2 && info->interpolation[0] == INTERPOLATE_CENTROID &&
                info->interpolation[1] == INTERPOLATE_FLAT);
    Machine *machine = new_machine(program);
    run_stage(program, STAGE_VERTEX, machine);
    assert_true(machine->outputs[SLOT_VARYING][0].f == 3 && machine->outputs[SLOT_VARYING + 1][0].i == 5);
    assert_false(shader_usage(program->stages[STAGE_VERTEX].shader)->writes[SLOT_VARYING + 3]);
    const GlslFeedbackWord *words = program->feedback_words;
    assert_true(program->feedback_word_count == 6 && program->feedback_stride[0] == 24 && words[2].offset == 8);
    assert_true(machine->outputs[words[0].slot][0].f == 6 && words[1].slot == SLOT_VARYING + 1 &&
                words[2].slot == SLOT_POSITION);
    free(machine);
    glsl_program_free(program);

    options.feedback_name_count = 4;
    program = try_link(sources, &options);
    assert_contains(program->log, "`b` is captured twice");
    glsl_program_free(program);
}

static void a_variant_extends_the_plain_program(void **state)
{
    (void)state;
    Sources sources = {.fragment = "uniform vec4 tint; void main() { gl_FragColor = gl_Color * tint * gl_Fog.scale; }"};
    GlslUnit *generated = compile_text(STAGE_VERTEX, "void main() { gl_Position = gl_ClipVertex = gl_Vertex;"
                                                     "gl_FrontColor = gl_Fog.color; gl_BackColor = gl_Color; }");
    GlslLinkOptions options = {
        .variant = {.generated = {generated}, .clip_planes = 2, .two_sided = true, .edge_flag = true}};
    GlslProgram *plain = link_sources(sources, NULL), *variant = link_sources(sources, &options);
    assert_true(plain->uniform_count == 2 && variant->uniform_count == 4 && !plain->stages[STAGE_VERTEX].shader);
    for (uint32_t i = 0; i < plain->uniform_count; i++) {
        assert_string_equal(plain->uniforms[i].name, variant->uniforms[i].name);
        assert_int_equal(plain->uniforms[i].offset, variant->uniforms[i].offset);
        assert_int_equal(plain->uniforms[i].location, variant->uniforms[i].location);
    }
    Machine *machine = new_machine(variant);
    uniform_words(machine, variant, "gl_ClipPlane")[4].f = 3;
    uniform_words(machine, variant, "gl_Fog.color")->f = 0.25f;
    uniform_words(machine, variant, "gl_Fog.scale")->f = uniform_words(machine, variant, "tint")->f = 1;
    for (int lane = 0; lane < 2; lane++) {
        machine->inputs[0][SLOT_ATTRIBUTE][lane].f = 2;
        machine->inputs[0][SLOT_ATTRIBUTE + 4 * ATTRIBUTE_COLOR][lane].f = 0.75f;
        machine->inputs[0][SLOT_ATTRIBUTE + 4 * ATTRIBUTE_EDGE_FLAG][lane].f = 1;
    }
    run_stage(variant, STAGE_VERTEX, machine);
    assert_true(machine->outputs[SLOT_CLIP_DISTANCE + 1][0].f == 6 && machine->outputs[SLOT_EDGE_FLAG][0].f == 1);
    memcpy(machine->inputs[0], machine->outputs, sizeof machine->outputs);
    machine->inputs[0][SLOT_FRONT_FACING][0].i = -1;
    run_stage(variant, STAGE_FRAGMENT, machine);
    assert_true(machine->outputs[SLOT_COLOR][0].f == 0.25f && machine->outputs[SLOT_COLOR][1].f == 0.75f);
    const ShaderInfo *info = shader_info(variant->stages[STAGE_FRAGMENT].shader);
    assert_true(info->broadcasts_color && info->interpolation[0] == INTERPOLATE_COLOR);
    free(machine);
    glsl_program_free(plain);
    glsl_program_free(variant);
    glsl_unit_release(generated);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mismatches_are_refused),
        cmocka_unit_test(units_of_a_stage_share_globals_and_functions),
        cmocka_unit_test(locations_come_from_layouts_bindings_and_order),
        cmocka_unit_test(each_stage_has_its_uniforms_together),
        cmocka_unit_test(arrays_are_active_as_far_as_they_are_used),
        cmocka_unit_test(samplers_say_how_they_are_read),
        cmocka_unit_test(blocks_are_laid_out_as_std140),
        cmocka_unit_test(only_varyings_that_are_read_or_captured_are_written),
        cmocka_unit_test(a_variant_extends_the_plain_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
