/* Shader dialects, the names that feed their inputs, and their errors. */
#include "tool.h"

#include <stdio.h>

static void assert_quad_is_placed(const char *vertex_shader)
{
    write_text("a.vert", vertex_shader);
    assert_box(render("quad --vert a.vert " FACING), 16, 16, 48, 48);
}

static Image render_fragment(const char *text, const char *arguments)
{
    write_text("a.frag", text);
    return render("--frag a.frag %s", arguments);
}

static void positions_and_matrices_bind_by_name(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"vertexPosition", "projectionMatrix, viewMatrix, modelMatrix", "projectionMatrix * viewMatrix * modelMatrix"},
        {"position", "projectionMatrix, modelViewMatrix", "projectionMatrix * modelViewMatrix"},
        {"pos", "projection, view, model", "projection * view * model"},
        {"aPos", "mvp", "mvp"},
        {"aVertexPosition", "uPMatrix, uMVMatrix", "uPMatrix * uMVMatrix"},
        {"a_position", "u_modelViewProjectionMatrix", "u_modelViewProjectionMatrix"},
        {"in_Position", "mvpMatrix", "mvpMatrix"},
        {"vertexPosition_modelspace", "VP, M", "VP * M"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        char text[512];
        snprintf(text, sizeof text, "attribute vec4 %s; uniform mat4 %s; void main() { gl_Position = %s * %s; }",
                 cases[i][0], cases[i][1], cases[i][2], cases[i][0]);
        assert_quad_is_placed(text);
    }
}

static void each_version_of_the_language_works(void **state)
{
    (void)state;
#define BODY "vec3 aPos; uniform mat4 mvp; void main() { gl_Position = mvp * vec4(aPos, 1.0); }"
    assert_quad_is_placed("precision highp float; attribute lowp " BODY);
    assert_quad_is_placed("#version 100\nattribute " BODY);
    assert_quad_is_placed("#version 120\nattribute " BODY);
    assert_quad_is_placed("#version 300 es // WebGL 2\nin " BODY);
    assert_quad_is_placed("/* #version 100 */\n#version 330 core\nlayout (location = 3) in " BODY);
    assert_quad_is_placed(
        "#version 330\nin vec3 aPos; layout(std140) uniform Camera { mat4 projection; "
        "layout(row_major) mat4 view; }; void main() { gl_Position = projection * view * vec4(aPos, 1); }");
}

static void webgl_fragment_shaders_work(void **state)
{
    (void)state;
    Image image = render_fragment("#ifdef GL_ES\n#extension GL_OES_standard_derivatives : require\n#endif\n"
                                  "precision mediump float;\nuniform float filter;\n"
                                  "float round(float x) { return 0.2; }\n"
                                  "void main() { gl_FragColor = vec4(dFdx(gl_FragCoord.x), filter, round(3.0), 1.0); }",
                                  "--uniform filter=0.4");
    assert_color(image, 5, 5, 0xff6633);
}

static void three_js_shaders_need_no_declarations(void **state)
{
    (void)state;
    write_text("a.vert", "varying vec3 shade; void main() { vec3 color = normalMatrix * normal;\n"
                         "shade = vec3(step(0.5, uv), 0.2 * color.z * cameraPosition.z);\n"
                         "gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(position, 1.0); }");
    Image image = render_fragment("varying vec3 shade; void main() { gl_FragColor = vec4(shade, 1.0); }",
                                  "quad --vert a.vert --subdivisions 16 " FACING);
    assert_box(image, 16, 16, 48, 48);
    assert_color(image, 44, 44, 0xff0066);
    assert_color(image, 20, 20, 0x00ff66);
}

static void glslviewer_shaders_get_time_and_resolution(void **state)
{
    (void)state;
    const char *text = "#ifdef GL_ES\nprecision mediump float;\n#endif\n"
                       "uniform vec2 u_resolution, u_mouse; uniform float u_time;\n"
                       "void main() { gl_FragColor = vec4((gl_FragCoord.xy + u_mouse) / u_resolution, u_time, 1.0); }";
    assert_color(render_fragment(text, "--size 200x100 --time 0.2"), 80, 20, 0x66cc33);
    assert_color(render_fragment(text, "--size 200x100 --time 0.0006 --time-scale 1000"), 80, 20, 0x66cc99);
}

static void shadertoy_shaders_fill_the_picture(void **state)
{
    (void)state;
    write_corners_picture();
    Image image =
        render_fragment("void mainImage(out vec4 c, in vec2 p) { c = texture(iChannel1, p / iResolution.xy);\n"
                        "c.rgb *= iTime * iChannelResolution[1].x; c.a = 0.0; }",
                        "--texture iChannel1=corners.ppm --time 0.1 --background transparent");
    assert_color(image, 16, 16, 0xcc0000);
    assert_color(image, 48, 48, 0xcccccc);
    assert_int_equal(alpha_at(image, 0, 0), 255);
}

static void textures_and_tints_have_defaults(void **state)
{
    (void)state;
    write_corners_picture();
    write_text("a.frag", "#version 330 core\nin vec2 texCoord; out vec4 c; uniform vec4 ourColor;\n"
                         "uniform sampler2D ourTexture; void main() { c = ourColor * texture(ourTexture, texCoord); }");
    Image board = render_with_warnings("a.frag");
    assert_printed("--texture ourTexture=FILE");
    assert_color(board, 4, 4, 0xe6e6e6);
    assert_color(board, 12, 4, 0x646464);
    Image tinted = render("a.frag --texture ourTexture=corners.ppm --uniform ourColor=1,0.6,0.2,1");
    assert_color(tinted, 48, 16, 0x009900);
    assert_color(tinted, 16, 48, 0x000033);
    assert_color(render("a.frag --texture corners.ppm"), 16, 16, 0xff0000);
}

static void uniforms_of_every_shape_can_be_set(void **state)
{
    (void)state;
    const char *text =
        "#version 330\nstruct Light { float power; }; uniform Light lights[2]; uniform float weights[3];\n"
        "uniform mat2x3 skew; uniform ivec2 cell; uniform uint big; uniform bool on;\n"
        "uniform float kept = 0.2; uniform Block { float inside[2]; }; out vec4 c;\n"
        "void main() { bool right = on && cell == ivec2(-3, 4) && big == 4000000001u &&\n"
        "skew[1] == vec3(4, 5, 6) && weights[1] == 2.0 && weights[2] == 9.0 && inside[1] == 8.0;\n"
        "c = vec4(right, lights[1].power + 0.0 * lights[0].power, kept, 1); }";
    Image image =
        render_fragment(text, "--uniform on=true --uniform cell=-3,4 --uniform big=4000000001 "
                              "--uniform 'skew=1 2 3, 4 5 6' --uniform weights=1,2,3 --uniform 'weights[2]=9' "
                              "--uniform inside=7,8 --uniform 'lights[0].power=0' "
                              "--uniform 'lights[1].power=0' --uniform 'lights[1].power=0.6'");
    assert_color(image, 1, 1, 0xff9933);
    assert_refused("a.frag --uniform cell=1", "the uniform ivec2 cell takes 2 whole numbers, not '1'");
    assert_refused("a.frag --uniform cell=1,0.5", "whole numbers");
    assert_refused("a.frag --uniform big=-1", "whole number");
}

static void a_uniform_overrides_what_its_name_would_get(void **state)
{
    (void)state;
    write_text("a.vert", "attribute vec4 pos; uniform mat4 mvp; void main() { gl_Position = mvp * pos; }");
    assert_box(render("quad a.vert --uniform mvp=.5,0,0,0,0,.25,0,0,0,0,1,0,.5,0,0,1"), 32, 24, 64, 40);
    assert_box(render("quad a.vert --uniform model=1,0,0,0,0,1,0,0,0,0,1,0,1,1,0,1 " FACING), 32, 0, 64, 32);
}

static void unfed_inputs_are_reported_with_their_option(void **state)
{
    (void)state;
    write_text("a.vert", "attribute vec3 place; attribute float weight; uniform float spread; uniform mat4 skew;\n"
                         "void main() { gl_Position = skew * vec4(place * (0.5 + weight + spread), 1.0); }");
    assert_box(render_with_warnings("quad a.vert --attribute place=position --uniform spraed=1"), 16, 16, 48, 48);
    assert_printed("--attribute weight=");
    assert_printed("--uniform spread=V\n");
    assert_printed("mat4 skew, so it is the identity");
    assert_printed("--uniform spraed: the shaders have no such input; did you mean 'spread'?");
    assert_box(render_with_warnings("quad a.vert --attribute weight=-0.25"), 24, 24, 40, 40);
    assert_printed("taking the attribute 'place' for the position");
    assert_refused("quad a.vert --attribute place=elbow", "takes position, normal, uv, color");

    write_text("a.frag", "varying float heat; void main() { gl_FragColor = vec4(heat); }");
    assert_refused("quad a.frag", "nothing writes the input 'heat'; give a vertex shader that does, with --vert");
}

static void a_vertex_shader_alone_is_lit_by_its_shape(void **state)
{
    (void)state;
    write_text("a.vert", "void main() { gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }");
    assert_in_range(count_differences(render("cube --samples 1"), render("cube a.vert --samples 1"), 3), 0, 4);
}

static void geometry_shaders_take_triangles_or_points(void **state)
{
    (void)state;
    write_text("a.geom", "#version 330\nlayout(points) in; layout(triangle_strip, max_vertices = 4) out;\n"
                         "out vec3 color; void main() { for (int i = 0; i < 4; i++) { color = vec3(0, 1, 0);\n"
                         "gl_Position = gl_in[0].gl_Position + vec4(i % 2, i / 2, 0, 0) / 2; EmitVertex(); } }");
    Image image = render("quad --geom a.geom " FACING);
    assert_int_equal(coverage(image).count, 4 * 8 * 8);
    assert_hue(image, 20, 12, 0x00ff00);
    assert_shell("sed -i s/points/lines/ a.geom");
    assert_refused("quad --geom a.geom", "the shader takes lines, and there are none to draw");
}

static void errors_point_into_the_users_file(void **state)
{
    (void)state;
    write_text("my shader.vert",
               "// one\nvoid main() {\n    gl_Position = porjectionMatrix * vec4(position, 1.0);\n}\n");
    assert_int_equal(shell("clipspace render cube 'my shader.vert' -o out.png"), 1);
    assert_printed("my shader.vert:3:19: error");
    assert_printed("projectionMatrix");
    assert_printed("    3 |     gl_Position = porjectionMatrix * vec4(position, 1.0);\n      |                   ^\n");

    write_text("a.frag",
               "/* one\n two */\n#version 300 es\n#extension GL_EXT_frag_depth : enable\nvoid main() { oops; }");
    assert_refused("a.frag", "a.frag:5:");
    write_text("a.frag", "\r\n\r\nvoid mainImage(out vec4 c, vec2 p)\r\n{ c = oops; }\r\n");
    assert_refused("a.frag", "a.frag:4:");
    write_text("a.frag", "");
    assert_refused("a.frag", "has no main function");
    assert_refused("cube --vert absent.vert", "cannot read the vertex shader 'absent.vert': No such file");
    write_text("a.vert", "void main() { gl_Position = vec4(position, 1.0); }");
    write_text("a.frag", "varying vec4 shade; void main() { gl_FragColor = shade; }");
    assert_refused("cube a.vert a.frag", "do not link");
}

static void files_may_be_saved_in_any_way(void **state)
{
    (void)state;
    Image clean = render_fragment("#version 330\n// caf\xc3\xa9 \xe2\x9c\x93\nout vec4 c;\n#define HALF 0.5\n"
                                  "void main() { c = vec4(HALF); }\n",
                                  "");
    static const char *const filters[] = {
        "sed 's/$/\\r/'",       "tr '\\n' '\\r'",           "(printf '\\357\\273\\277'; cat)",
        "sed 's/ /\xc2\xa0/g'", "iconv -f utf-8 -t utf-16", "iconv -c -f utf-8 -t latin1 || true"};
    for (size_t i = 0; i < sizeof filters / sizeof filters[0]; i++) {
        assert_shell("(%s) <a.frag >'My Shader.FRAG'", filters[i]);
        assert_same(clean, render("'My Shader.FRAG'"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_and_matrices_bind_by_name),
        cmocka_unit_test(each_version_of_the_language_works),
        cmocka_unit_test(webgl_fragment_shaders_work),
        cmocka_unit_test(three_js_shaders_need_no_declarations),
        cmocka_unit_test(glslviewer_shaders_get_time_and_resolution),
        cmocka_unit_test(shadertoy_shaders_fill_the_picture),
        cmocka_unit_test(textures_and_tints_have_defaults),
        cmocka_unit_test(uniforms_of_every_shape_can_be_set),
        cmocka_unit_test(a_uniform_overrides_what_its_name_would_get),
        cmocka_unit_test(unfed_inputs_are_reported_with_their_option),
        cmocka_unit_test(a_vertex_shader_alone_is_lit_by_its_shape),
        cmocka_unit_test(geometry_shaders_take_triangles_or_points),
        cmocka_unit_test(errors_point_into_the_users_file),
        cmocka_unit_test(files_may_be_saved_in_any_way),
    };
    return RUN_TOOL_TESTS(tests);
}
