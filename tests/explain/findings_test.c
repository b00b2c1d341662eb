/* Every finding, from a broken program; and none from its fixed twin. */
#include "cli/tool.h"
#include "json.h"

#include <stdlib.h>
#include <string.h>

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

static void each_mistake_is_diagnosed_and_its_fix_left_alone(void **state)
{
    (void)state;
    assert_shell(MISTAKES);
    char *list = strdup(printed), *rest;
    for (const char *name = strtok_r(list, "\t", &rest); name; name = strtok_r(NULL, "\t", &rest)) {
        const char *ids = strtok_r(NULL, "\t", &rest), *says = strtok_r(NULL, "\n", &rest);
        int status = shell("clipspace explain --fail-on-findings --json out.json -- " MISTAKES "%s broken", name);
        assert_ids(name, ids);
        assert_printed(says);
        assert_int_equal(status, 3);
        assert_shell("clipspace explain --fail-on-findings --json out.json -- " MISTAKES "%s fixed", name);
        assert_ids(name, "");
    }
    free(list);
}

static void every_finding_has_a_row_in_the_docs_a_number_and_a_mistake(void **state)
{
    (void)state;
    assert_shell("sed -En 's/^ +X\\(([0-9]+), +\\w+, +\"(.*)\", +(CERTAIN|LIKELY).*/\\1 \\2 \\L\\3/p' "
                 "$EXAMPLES/../src/explain/finding.h >rows && test -s rows");
    assert_shell("sed -En 's/^\\| ([0-9]+) \\| `(.*)` \\| (certain|likely) .*/\\1 \\2 \\3/p' "
                 "$EXAMPLES/../docs/explain.md | diff rows -");
    assert_shell("cut -d' ' -f1 rows | sort | uniq -d; " MISTAKES "| cut -f2 | cut -d' ' -f1 >tested;"
                 "cut -d' ' -f2 rows | grep -vxFf tested; true");
    assert_string_equal(printed, "");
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

static void a_debug_context_stops_looking_at_a_heavy_scene(void **state)
{
    (void)state;
    assert_shell("clipspace run -- " MISTAKES "heavy fixed debug");
    assert_printed("message 27: incomplete-texture");
    assert_shell("clipspace run -- " MISTAKES "heavy broken debug > heavy && ! grep message heavy");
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
        cmocka_unit_test(each_mistake_is_diagnosed_and_its_fix_left_alone),
        cmocka_unit_test(every_finding_has_a_row_in_the_docs_a_number_and_a_mistake),
        cmocka_unit_test(examining_changes_no_picture),
        cmocka_unit_test(the_funnel_counts_each_step),
        cmocka_unit_test(one_draw_or_frame_can_be_asked_about),
        cmocka_unit_test(programs_are_stopped_or_give_their_status),
        cmocka_unit_test(debug_contexts_hear_findings),
        cmocka_unit_test(a_debug_context_stops_looking_at_a_heavy_scene),
        cmocka_unit_test(the_stream_needs_no_tool),
        cmocka_unit_test(render_says_why_it_drew_nothing),
        cmocka_unit_test(the_examples_have_no_findings),
    };
    return RUN_TOOL_TESTS(tests);
}
