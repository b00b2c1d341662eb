/* What compiles, what does not, and what the log then says. */
#include "glsl/support.h"

#define V120 "#version 120\n"
#define V150 "#version 150\n"
#define ES100 "#version 100\n"
#define MAIN(...) "void main() { " #__VA_ARGS__ " }"

typedef struct Case {
    Stage stage;
    const char *source;
    const char *error; /* a part of the log; NULL if it compiles */
} Case;

static void check_cases(const Case *cases, size_t count)
{
    for (const Case *one = cases; one < cases + count; one++) {
        GlslUnit *unit = compile_text(one->stage, one->source);
        if (glsl_unit_compiled(unit) != !one->error)
            fail_msg("%s\nlog: %s", one->source, glsl_unit_log(unit));
        if (one->error)
            assert_contains(glsl_unit_log(unit), one->error);
        glsl_unit_release(unit);
    }
}

static void errors_have_positions_and_suggestions(void **state)
{
    (void)state;
    GlslUnit *unit = compile_text(STAGE_VERTEX, "uniform mat4 projectionMatrix;\n"
                                                "void main() {\n"
                                                "  gl_position = porjectionMatrix * gl_Vertex;\n"
                                                "}\n");
    assert_false(glsl_unit_compiled(unit));
    assert_string_equal(glsl_unit_log(unit),
                        "0:3(3): error: `gl_position` is not declared; did you mean `gl_Position`?\n"
                        "0:3(17): error: `porjectionMatrix` is not declared; did you mean `projectionMatrix`?\n");
    glsl_unit_release(unit);

    static const Case cases[] = {
        {STAGE_VERTEX, MAIN(vec3 v = normalise(vec3(1));), "did you mean `normalize`?"},
        {STAGE_VERTEX, MAIN(Vec3 v;), "did you mean `vec3`?"},
        {STAGE_VERTEX, "unifrom vec3 v;", "did you mean `uniform`?"},
        {STAGE_VERTEX, "struct S { float color; } s;" MAIN(s.colour;), "did you mean `color`?"},
        {STAGE_VERTEX, "#version 330\nlayout(locaton = 0) in vec3 p;", "did you mean `location`?"},
        {STAGE_VERTEX, "float a = 1.0\nfloat b;", "0:2(1): error: expected `;` before `float`"},
        {STAGE_VERTEX, V330 "#line 40 2\nx", "2:40(1): error"},
        {STAGE_VERTEX, "float \\\n a; \\\r\n @", "0:3(2): error"},
        {STAGE_VERTEX, MAIN(dot(1, true);), "no overload of `dot` takes (int, bool)"},
    };
    check_cases(cases, COUNT(cases));
}

static void files_compile_as_people_save_them(void **state)
{
    (void)state;
    static const Case cases[] = {
        {STAGE_VERTEX,
         "\xef\xbb\xbf#version 330\r\n// caf\xc3\xa9\r\n#define A \\\r\n 1\r\nint a = A; /* \xe2\x9c\x93 */", NULL},
        {STAGE_VERTEX, "\xef\xbb\xbf#version 330\r\n\r\n  x", "0:3(3): error"},
        {STAGE_VERTEX, "float caf\xc3\xa9;", "`\\xc3` is not part of GLSL"},
        {STAGE_FRAGMENT, "precision mediump float; varying highp vec2 uv; uniform mat4 m;" MAIN(mat3(m);), NULL},
        {STAGE_FRAGMENT,
         "#version 330 compatibility\nvarying vec2 uv; uniform sampler2D texture;"
         "float round(float x) { return x; }" MAIN(gl_FragColor = texture2D(texture, uv) * round(1.0);),
         NULL},
    };
    check_cases(cases, COUNT(cases));
}

#define HOLDS(definitions, condition)                                                                                  \
    {                                                                                                                  \
        STAGE_VERTEX, V330 definitions "#if !(" condition ")\n#error\n#endif\n", NULL                                  \
    }

static void the_preprocessor_works_as_in_c(void **state)
{
    (void)state;
    static const Case cases[] = {
        HOLDS("", "1 + 2 * 3 == 7 && (1 << 4 | 1) == 0x11 && -7 / 2 == -3 && 010 == 8 && (1 || 1 / 0)"),
        HOLDS("", "__VERSION__ == 330 && __LINE__ == 2 && GL_core_profile && !defined GL_ES"),
        HOLDS("#define TWICE(x) (x + x)\n#define F TWICE\n", "F(TWICE(3)) == 12"),
        HOLDS("#define JOIN(a, b) a ## b\n#define AB 5\n", "JOIN(A, B) + JOIN(1, 0) + JOIN(, 1) == 16"),
        HOLDS("#define SELF SELF + 1\n", "SELF == 1"),
        HOLDS("#define A\n#undef A\n", "!defined(A) && defined(GL_ARB_texture_rectangle)"),
        HOLDS("#if 0\n#if @\n#bad\n#endif\n#elif 1\n#define B 2\n#else\n#error\n#endif\n", "B == 2"),
        {STAGE_VERTEX, "#error not  ready", "0:1(2): error: #error not ready"},
        {STAGE_VERTEX, "#if 1\n", "no #endif"},
        {STAGE_VERTEX, "#define A 1\n#define A 2\n", "already defined"},
        {STAGE_VERTEX, "#define F(a) a\nF(1, 2)", "takes 1 arguments"},
        {STAGE_VERTEX, "#define GL_MINE\n", "reserved"},
        {STAGE_VERTEX, ES100 "#if UNKNOWN\n#endif\n", "not a macro"},
        {STAGE_VERTEX, "int a;\n#version 120\n", "must come before"},
        {STAGE_VERTEX, "#version 460\n", "version 460 is not supported"},
        {STAGE_VERTEX, "#extension GL_NO_such : require\n", "not supported"},
        {STAGE_VERTEX, "#extension GL_NO_such : enable\n", NULL},
        {STAGE_VERTEX, "/* open", "never ends"},
    };
    check_cases(cases, COUNT(cases));
}

static void versions_and_extensions_offer_features(void **state)
{
    (void)state;
    static const Case cases[] = {
        {STAGE_VERTEX, "float f = 1;", "must be `float`, not `int`"},
        {STAGE_VERTEX, V120 "float f = 1;", NULL},
        {STAGE_VERTEX, ES300 "float f = 1;", "must be `float`"},
        {STAGE_VERTEX, V120 "int i = 5 % 2;", "GLSL 1.20 does not have the operator `%`"},
        {STAGE_VERTEX, V120 "in vec3 p;", "use `attribute` and `varying`"},
        {STAGE_VERTEX, V120 "float flat, uint;", NULL},
        {STAGE_VERTEX, ES300 "attribute vec3 p;", "reserved word"},
        {STAGE_VERTEX, V330 MAIN(gl_Vertex;), "not declared"},
        {STAGE_VERTEX, V150 "layout(location = 1) in vec3 p;", "does not have location"},
        {STAGE_VERTEX, V150 "#extension GL_ARB_explicit_attrib_location : enable\nlayout(location = 1) in vec3 p;",
         NULL},
        {STAGE_FRAGMENT, ES100 "float f;", "add `precision highp float;`"},
        {STAGE_FRAGMENT, ES100 MAIN(dFdx(1.0);), "not declared"},
        {STAGE_FRAGMENT, ES100 "#extension GL_OES_standard_derivatives : enable\n" MAIN(dFdx(1.0);), NULL},
        {STAGE_FRAGMENT, ES100 "#extension GL_EXT_frag_depth : enable\n" MAIN(gl_FragDepthEXT = 0.5;), NULL},
        {STAGE_FRAGMENT,
         ES100
         "#extension GL_EXT_shader_texture_lod : enable\nuniform sampler2D s;" MAIN(texture2DLodEXT(s, vec2(0), 1.0);),
         NULL},
        {STAGE_FRAGMENT,
         ES100 "#extension GL_OES_texture_3D : enable\nuniform lowp sampler3D s;" MAIN(texture3D(s, vec3(0));), NULL},
        {STAGE_FRAGMENT,
         "#extension GL_ARB_shader_texture_lod : enable\nuniform sampler1D s;" MAIN(
             texture1DGradARB(s, 0.0, 1.0, 1.0);),
         NULL},
    };
    check_cases(cases, COUNT(cases));
}

static void invalid_programs_are_rejected(void **state)
{
    (void)state;
    static const Case cases[] = {
        {STAGE_VERTEX, V330 "uniform float u;" MAIN(u = 1.0;), "it is a uniform"},
        {STAGE_VERTEX, V330 MAIN(vec2 v; v.xx = v;), "repeats a component"},
        {STAGE_VERTEX, V330 MAIN(vec2 v; v.z;), "not a swizzle"},
        {STAGE_VERTEX, V330 MAIN(vec3(1, 2);), "needs 3 components"},
        {STAGE_VERTEX, V330 MAIN(mat3(1) * vec4(1);), "does not apply to `mat3` and `vec4`"},
        {STAGE_VERTEX, V330 MAIN(float a[2]; a[2];), "outside `float[2]`"},
        {STAGE_VERTEX, V330 MAIN(int n = 2; float a[n];), "constant integer"},
        {STAGE_VERTEX, V330 MAIN(if (1) return;), "must be `bool`"},
        {STAGE_VERTEX, V330 MAIN(int a; int a;), "already declared"},
        {STAGE_VERTEX, V330 MAIN(break;), "outside any loop"},
        {STAGE_VERTEX, V330 MAIN(discard;), "only a fragment shader"},
        {STAGE_VERTEX, V330 MAIN(switch (1) {
             case 1:
             case 1: break;
         }),
         "already has this label"},
        {STAGE_VERTEX, V330 "int f() { return 1.5; }", "returns `int`, not `float`"},
        {STAGE_VERTEX, V330 "int i = 4294967296;", "does not fit"},
        {STAGE_VERTEX, V330 "uniform sampler2D s;" MAIN(texture(s, vec2(0), 1.0);), "no overload"},
        {STAGE_VERTEX, V330 "out flat vec3 v;", "out of place"},
        {STAGE_VERTEX, ES300 "void f() { f(); }", "no recursion"},
        {STAGE_VERTEX, ES300 "float sin(int x) { return 0.0; }", "built-in function"},
        {STAGE_FRAGMENT, V330 "in int i;", "must be `flat`"},
        {STAGE_FRAGMENT, V330 "out vec4 c;" MAIN(c = gl_FragColor = vec4(1);), "cannot write both"},
        {STAGE_GEOMETRY, V330 "layout(lines) in; in vec3 p[3];", "primitive of 2 vertices"},
        {STAGE_GEOMETRY, V330 "out gl_PerVertex { vec4 gl_Position; };" MAIN(gl_PointSize = 1.0;),
         "without `gl_PointSize`"},
    };
    check_cases(cases, COUNT(cases));
}

static void the_api_decides_the_versions(void **state)
{
    (void)state;
    static const struct {
        const char *source;
        GlslApi api;
        bool compiles;
    } cases[] = {
        {V330, GLSL_API_ES, false},
        {"#ifndef GL_ES\n#error\n#endif", GLSL_API_ES, true},
        {ES300, GLSL_API_CORE, true},
        {"#version 150 compatibility", GLSL_API_CORE, false},
        {"#version 140\nvec4 v = gl_Vertex;", GLSL_API_CORE, false},
        {"#version 140\nvec4 v = gl_Vertex;", GLSL_API_COMPATIBILITY, true},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        GlslUnit *unit = glsl_compile(STAGE_VERTEX, cases[i].api, cases[i].source, strlen(cases[i].source));
        assert_int_equal(glsl_unit_compiled(unit), cases[i].compiles);
        glsl_unit_release(unit);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_have_positions_and_suggestions),
        cmocka_unit_test(files_compile_as_people_save_them),
        cmocka_unit_test(the_preprocessor_works_as_in_c),
        cmocka_unit_test(versions_and_extensions_offer_features),
        cmocka_unit_test(invalid_programs_are_rejected),
        cmocka_unit_test(the_api_decides_the_versions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
