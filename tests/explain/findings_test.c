/* Every finding, from a broken program; and none from its fixed twin. */
#include "cli/tool.h"
#include "json.h"

#include <string.h>

typedef struct Case {
    const char *mistake;
    const char *ids; /* all of them, in order */
    const char *says;
} Case;

static const Case cases[] = {
    {"misspelt_matrix", "shader-failed", "`porjection` is not declared; did you mean `projection`?"},
    {"misspelt_position", "shader-failed", "did you mean `gl_Position`?"},
    {"wrong_call", "gl-error", "GL_INVALID_ENUM in glEnable"},
    {"other_program", "uniform-never-set", "while program 4 was in use"},
    {"misspelt_uniform", "unknown-uniform", "Did you mean `tint`?"},
    {"optimised_out", "unknown-uniform", "optimised out"},
    {"zero_matrix", "zero-matrix", "`model`"},
    {"look_along_up", "nan-position", "`view` holds NaN"},
    {"divide_by_zero", "nan-position", "(-0.7, -0.6) / 0 gives (-Infinity, -Infinity)"},
    {"zero_w", "zero-w", "10 | gl_Position = vec4(position, 0.0);"},
    {"behind", "behind-camera", "w runs from -3.5 to -2.5"},
    {"fixed_function", "behind-camera", "glBegin"},
    {"too_far", "outside-frustum", "beyond the far plane"},
    {"off_to_the_side", "outside-frustum outside-frustum", "beyond the right plane"},
    {"near_zero", "near-plane-zero", "`projection`"},
    {"sky_box", "near-plane-zero", "`projection`"},
    {"matrix_order", "wrong-matrix-order zero-w", "374 fragments appeared"},
    {"transposed", "transposed-matrix zero-w", "(0, 0, -3)"},
    {"row_vectors", "transposed-matrix", "(0.3, 0.2, 0)"},
    {"degrees", "degrees-as-radians", "acts as 58.3 degrees"},
    {"integer_aspect", "integer-aspect", "96x64"},
    {"array_disabled", "attribute-disabled", "glEnableVertexAttribArray(0)"},
    {"integer_input", "attribute-type", "glVertexAttribIPointer"},
    {"count_in_floats", "read-past-buffer", "element 8 of `position`"},
    {"small_block", "read-past-buffer", "needs 32 bytes, and its buffer has 24"},
    {"indices_from_one", "one-based-indices", "from 1 to 8"},
    {"stride_in_floats", "wrong-stride", "3 * sizeof(float)"},
    {"doubles", "doubles-as-floats", "as doubles -0.7, -0.6"},
    {"clockwise_triangle", "all-culled", "they wind clockwise"},
    {"clockwise_cube", "inside-out", "glFrontFace(GL_CW)"},
    {"outline", "inside-out", "glFrontFace(GL_CW)"},
    {"collapsed", "zero-area", "12 | gl_Position.y = 0.5;"},
    {"empty_viewport", "empty-viewport", "the viewport is 0x64"},
    {"empty_scissor", "empty-viewport", "the scissor box is 40x40 at (200, 0)"},
    {"stale_depth", "depth-not-cleared", "frame 1"},
    {"masked_clear", "depth-not-cleared", "glDepthMask(GL_FALSE) blocked the clear"},
    {"no_depth_buffer", "no-depth-buffer", "drew over something nearer"},
    {"discards", "all-discarded", "12 | discard;"},
    {"exit_unread", "all-discarded", "12 | discard;"},
    {"depth_pass", "color-masked", "2 times in all"},
    {"zero_alpha", "zero-alpha", "10 | color = vec4(uv, 1.0, 0.0);"},
    {"fade_in", "zero-alpha zero-alpha", "frame 1"},
    {"late_clear", "cleared-after-draw", "1493 pixels"},
    {"no_mipmaps", "incomplete-texture", "GL_NEAREST_MIPMAP_LINEAR (the default)"},
    {"unreached_texture", "incomplete-texture", "`image`"},
    {"name_as_unit", "sampler-not-a-unit", "a texture named 1"},
    {"tight_rows", "row-alignment", "21 bytes"},
    {"padded_rows", "row-alignment", "21 bytes"},
    {"feedback_loop", "feedback-loop", "texture 2"},
    {"negative_root", "nan-color", "sqrt(-2.177052) gives NaN"},
    {"unwritten_sum", "uninitialized-read", "11 | sum += uv * 0.5;"},
    {"unwritten_output", "uninitialized-read", "can end without writing `color`"},
    {"unwritten_position", "uninitialized-read", "vertex shader, line 11"},
};

enum { CASE_COUNT = sizeof cases / sizeof *cases };

static void assert_ids(const char *mistake, const char *expected)
{
    char ids[256] = "";
    cJSON *report = load_json("out.json"), *finding;
    cJSON_ArrayForEach (finding, json_at(report, "findings")) {
        snprintf(ids + strlen(ids), sizeof ids - strlen(ids), "%s%s", *ids ? " " : "", json_text(finding, "id"));
        assert_true(*json_text(finding, "message") && *json_text(finding, "fix") && *json_text(finding, "certainty"));
        assert_non_null(json_at(finding, "draw"));
    }
    if (strcmp(ids, expected) != 0)
        fail_msg("%s gave '%s', not '%s':\n%s", mistake, ids, expected, printed);
    cJSON_Delete(report);
}

static void broken_programs_are_diagnosed(void **state)
{
    (void)state;
    for (const Case *one = cases; one < cases + CASE_COUNT; one++) {
        assert_int_equal(
            shell("clipspace explain --fail-on-findings --json out.json -- " MISTAKES "%s broken", one->mistake), 3);
        assert_ids(one->mistake, one->ids);
        assert_printed(one->says);
    }
}

static void fixed_twins_are_left_alone(void **state)
{
    (void)state;
    for (const Case *one = cases; one < cases + CASE_COUNT; one++) {
        assert_shell("clipspace explain --fail-on-findings --json out.json -- " MISTAKES "%s fixed", one->mistake);
        assert_ids(one->mistake, "");
    }
}

static void every_documented_id_has_a_case(void **state)
{
    (void)state;
    assert_shell("sed -n 's/^| [0-9]* | `\\([a-z-]*\\)`.*/\\1/p' $EXAMPLES/../docs/explain.md");
    int count = 0;
    for (char *rest, *id = strtok_r(printed, "\n", &rest); id; id = strtok_r(NULL, "\n", &rest), count++) {
        const Case *one = cases;
        while (one < cases + CASE_COUNT && strncmp(one->ids, id, strlen(id)) != 0)
            one++;
        if (one == cases + CASE_COUNT)
            fail_msg("%s has no broken program", id);
    }
    assert_int_equal(count, 36);
}

static void examining_changes_no_picture(void **state)
{
    (void)state;
    static const char *const mistakes[] = {"stale_depth", "no_depth_buffer", "unwritten_sum", "layers", "captured"};
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++)
        assert_shell("m=\"" MISTAKES
                     "%s broken\"; clipspace run -- $m > plain && clipspace explain --html a.html -- $m > seen"
                     " && cmp plain seen",
                     mistakes[i]);
}

static void the_funnel_counts_each_step(void **state)
{
    (void)state;
    assert_shell("clipspace explain --json out.json -- " MISTAKES "clockwise_cube fixed");
    cJSON *report = load_json("out.json");
    assert_json(
        json_at(json_item(report, "draws", 0), "funnel"),
        "{\"vertices\":36,\"primitives\":12,\"finite\":12,\"inside\":12,\"with_area\":12,\"not_culled\":6,"
        "\"fragments\":661,\"not_discarded\":661,\"past_stencil\":661,\"past_depth\":661,\"pixels_changed\":661}");
    cJSON_Delete(report);
}

static void one_draw_or_frame_can_be_asked_about(void **state)
{
    (void)state;
    assert_shell("clipspace explain --draw 1 --json out.json -- " MISTAKES "off_to_the_side fixed");
    assert_ids("--draw 1", "outside-frustum");
    assert_shell("clipspace explain --frame 0 --json out.json -- " MISTAKES "stale_depth broken");
    assert_ids("--frame 0", "");
    assert_shell("clipspace explain --frame 1 --json out.json -- " MISTAKES "stale_depth broken");
    assert_ids("--frame 1", "depth-not-cleared");
    assert_int_equal(shell("clipspace explain --frame 9 -- " MISTAKES "stale_depth broken"), 1);
    assert_printed("ended before frame 9");
}

static void programs_are_stopped_or_give_their_status(void **state)
{
    (void)state;
    assert_shell("timeout 20 clipspace explain --stop --frame 2:4 -- " MISTAKES "runs_on broken");
    assert_printed("in 3 draws of 3 frames");
    assert_int_equal(shell("clipspace explain -- sh -c '" MISTAKES "zero_w broken; exit 7'"), 7);
    assert_int_equal(shell("clipspace explain -- ./absent"), 127);
    assert_int_equal(shell("clipspace explain --fail-on-findings -- true"), 1);
    assert_printed("finished no frame");
    assert_int_equal(shell("clipspace explain " MISTAKES), 2);
    assert_printed("put -- before it");
}

static void debug_contexts_hear_findings(void **state)
{
    (void)state;
    assert_shell("clipspace run -- " MISTAKES "collapsed broken debug");
    assert_printed("message 23: zero-area: vertex shader, line 12: ");
    assert_shell("clipspace run -- " MISTAKES "collapsed fixed debug > fixed && ! grep message fixed");
    assert_shell("clipspace run -- " MISTAKES "collapsed broken > plain && ! grep message plain");
}

static void the_stream_needs_no_tool(void **state)
{
    (void)state;
    assert_shell("CLIPSPACE_EXPLAIN=stream CLIPSPACE_EXPLAIN_FRAMES=0 clipspace run -- " MISTAKES
                 "behind broken > /dev/null"
                 " && cut -d'\"' -f4 stream | xargs");
    assert_string_equal(printed, "draw finding frame end\n");
}

static void render_says_why_it_drew_nothing(void **state)
{
    (void)state;
    write_text("flat.vert",
               "void main()\n{\n    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);\n"
               "    gl_Position.xy = vec2(0.5);\n}\n");
    assert_shell("clipspace render cube flat.vert -o out.png");
    assert_printed("flat.vert:4: error [zero-area]");
    assert_printed("4 | gl_Position.xy = vec2(0.5);");
    assert_shell("cat flat.vert | clipspace render cube --vert /dev/stdin -o out.png");
    write_text("nan.frag", "void main() { gl_FragColor = vec4(sqrt(gl_FragCoord.x - 400.0)); }\n");
    assert_int_equal(shell("clipspace render nan.frag --explain --fail-on-findings -o out.png"), 3);
    assert_printed("nan.frag:1: error [nan-color]");
}

static void the_examples_have_no_findings(void **state)
{
    (void)state;
    assert_shell(
        "for shader in $EXAMPLES/shaders/*; do clipspace explain --fail-on-findings --size 200x150 --cull back "
        "--time 1 sphere $shader || exit; done");
    assert_shell("clipspace explain --fail-on-findings $EXAMPLES/models/rocket.obj");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_programs_are_diagnosed),
        cmocka_unit_test(fixed_twins_are_left_alone),
        cmocka_unit_test(every_documented_id_has_a_case),
        cmocka_unit_test(examining_changes_no_picture),
        cmocka_unit_test(the_funnel_counts_each_step),
        cmocka_unit_test(one_draw_or_frame_can_be_asked_about),
        cmocka_unit_test(programs_are_stopped_or_give_their_status),
        cmocka_unit_test(debug_contexts_hear_findings),
        cmocka_unit_test(the_stream_needs_no_tool),
        cmocka_unit_test(render_says_why_it_drew_nothing),
        cmocka_unit_test(the_examples_have_no_findings),
    };
    return RUN_TOOL_TESTS(tests);
}
