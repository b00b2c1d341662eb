/* Traces, and debugPrintfEXT. */
#include "cli/tool.h"
#include "json.h"

#include <stdlib.h>
#include <string.h>

/* The program has printed the bits that it got back from GL. */
static void assert_last_step_has_printed_bits(const cJSON *record, const char *name)
{
    const cJSON *step, *found = NULL;
    cJSON_ArrayForEach (step, json_at(record, "steps")) {
        if (strcmp(json_text(step, "kind"), "output") == 0 && strcmp(json_text(step, "name"), name) == 0)
            found = step;
    }
    char *bits = cJSON_PrintUnformatted(json_at(found, "bits"));
    assert_printed(bits);
    free(bits);
}

static void a_vertex_has_the_bits_that_were_rendered(void **state)
{
    (void)state;
    assert_shell("clipspace trace --vertex 1 --json - -- " MISTAKES "captured fixed > out.json");
    cJSON *report = load_json("out.json");
    assert_last_step_has_printed_bits(json_item(report, "vertices", 0), "gl_Position");
    cJSON_Delete(report);
}

static void a_fragment_has_the_bits_that_were_rendered(void **state)
{
    (void)state;
    static const char *const settings[] = {"", "CLIPSPACE_CPU=interpreter", "CLIPSPACE_CPU=avx2 CLIPSPACE_THREADS=3"};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        assert_shell("%s clipspace trace --pixel 48,28 --json - -- " MISTAKES "layers broken > out.json", settings[i]);
        cJSON *report = load_json("out.json");
        assert_last_step_has_printed_bits(json_item(report, "fragments", 0), "color");
        cJSON_Delete(report);
    }
}

static void every_fragment_is_told_with_its_fate(void **state)
{
    (void)state;
    static const char *const fates[] = {"written", "depth test", "discarded", "discarded",
                                        "culled",  "culled",     "blended",   "depth test"};
    assert_shell("clipspace trace --pixel 48,28 --json out.json -- " MISTAKES "layers fixed");
    assert_printed("blended as source * GL_SRC_ALPHA + target * GL_ONE");
    assert_printed("failed the depth test, GL_LESS");
    assert_printed("image at (");
    assert_printed("i = 4");
    cJSON *report = load_json("out.json");
    assert_int_equal(cJSON_GetArraySize(json_at(report, "fragments")), 8);
    for (int i = 0; i < 8; i++) {
        const cJSON *fragment = json_item(report, "fragments", i);
        assert_string_equal(json_text(fragment, "fate"), fates[i]);
        assert_int_equal(json_at(fragment, "draw")->valueint, i / 2);
        assert_int_equal(json_at(fragment, "primitive")->valueint, i % 2);
    }
    cJSON_Delete(report);
    assert_shell("clipspace trace --pixel 48,28 --draw 2 -- " MISTAKES "layers fixed | grep -c ^Primitive");
    assert_string_equal(printed, "2\n");
}

static void a_vertex_goes_through_every_space(void **state)
{
    (void)state;
    write_text("plain.vert",
               "void main()\n{\n    vec4 world = modelMatrix * vec4(position, 1.0);\n    world.y += 1.0;\n"
               "    gl_Position = projectionMatrix * viewMatrix * world;\n}\n");
    assert_shell("clipspace trace --vertex 0 quad plain.vert --size 64x64 " FACING "--json out.json");
    assert_printed("4 | world.y += 1.0;\n             world.y = 0\n");
    assert_printed("inside");
    cJSON *report = load_json("out.json"), *vertex = json_item(report, "vertices", 0);
    assert_json(json_at(vertex, "world"), "[-1,0,0,1]");
    assert_json(json_at(vertex, "view"), "[-1,0,-2,1]");
    assert_float_equal(json_item(vertex, "window", 0)->valuedouble, 16, 1e-4);
    assert_float_equal(json_item(vertex, "window", 1)->valuedouble, 32, 1e-4);
    cJSON_Delete(report);
    assert_shell("clipspace trace --vertex 0 -- " MISTAKES "too_far broken");
    assert_printed("outside: beyond the far plane");
    assert_int_equal(shell("clipspace trace --vertex 99 quad"), 1);
    assert_printed("no draw uses vertex 99");
}

static void shaders_print_for_the_chosen_pixel(void **state)
{
    (void)state;
    write_text("print.frag",
               "#version 330\n#extension GL_EXT_debug_printf : enable\nout vec4 color;\nvoid main()\n{\n"
               "    int n = 0;\n"
               "    debugPrintfEXT(\"at %.1v2f // %03d %x \\\"100%%\\\" %s %n %d\\n\", gl_FragCoord.xy, ++n, 255u);\n"
               "    color = vec4(n, gl_FragCoord.y / 64.0, 0, 1);\n}\n");
    assert_shell("clipspace trace --pixel 3,5 print.frag | grep prints:");
    assert_string_equal(printed, "             prints: at 3.5, 5.5 // 001 ff \"100%\" %s %n %d\n");
    assert_int_equal(color_at(render("print.frag"), 0, 63) >> 16, 0xff);
}

static void fixed_function_and_geometry_shaders_are_traced(void **state)
{
    (void)state;
    assert_shell("clipspace trace --pixel 48,32 -- " MISTAKES "fixed_function fixed");
    assert_printed("with fixed function");
    assert_printed("written");
    assert_shell("clipspace trace --pixel 32,36 --size 64x64 triangle $EXAMPLES/shaders/shrink.geom");
    assert_printed("written");
    assert_printed("corner = 3");
    write_text("print.geom", "#version 330\n#extension GL_EXT_debug_printf : enable\n"
                             "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;\n"
                             "void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position;\n"
                             "debugPrintfEXT(\"%d.%d\", gl_PrimitiveIDIn, i); EmitVertex(); } }");
    assert_shell("clipspace trace --pixel 44,44 --size 64x64 quad --subdivisions 2 print.geom " FACING
                 "| sed -n 's/ *prints: //p; s/^  out  *\\(gl_Position\\).*/\\1/p' | xargs");
    assert_string_equal(printed, "7.0 gl_Position 7.1 gl_Position 7.2 gl_Position\n");
}

static void a_clipped_triangle_is_one_fragment(void **state)
{
    (void)state;
    assert_shell("clipspace trace --pixel 400,100 plane --subdivisions 1 --camera 0,-0.1,0.02 --target 0,0.3,0 > said"
                 " && grep -c 'in  *gl_FragCoord' said && grep corner said");
    assert_printed("1\n  corner");
    assert_printed("behind the camera");
}

static void questions_are_checked(void **state)
{
    (void)state;
    assert_int_equal(shell("clipspace trace cube"), 2);
    assert_int_equal(shell("clipspace trace cube --pixel 900,0"), 2);
    assert_printed("800x600");
    assert_shell("clipspace trace cube --pixel 0,0");
    assert_printed("no primitive covers pixel 0,0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertex_has_the_bits_that_were_rendered),
        cmocka_unit_test(a_fragment_has_the_bits_that_were_rendered),
        cmocka_unit_test(every_fragment_is_told_with_its_fate),
        cmocka_unit_test(a_vertex_goes_through_every_space),
        cmocka_unit_test(shaders_print_for_the_chosen_pixel),
        cmocka_unit_test(fixed_function_and_geometry_shaders_are_traced),
        cmocka_unit_test(a_clipped_triangle_is_one_fragment),
        cmocka_unit_test(questions_are_checked),
    };
    return RUN_TOOL_TESTS(tests);
}
