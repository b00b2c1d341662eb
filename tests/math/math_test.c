/* clipspace/math.h against cglm, on seeded random inputs. */
#include "test.h"

#include <clipspace/math.h>

/* cglm's types have the same names and layout, but stricter alignment. */
#define vec3 glm_vec3_type
#define vec4 glm_vec4_type
#define mat4 glm_mat4_type
#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>
#undef vec3
#undef vec4
#undef mat4

enum { ROUNDS = 1000 };

static Random generator = {1};

static float any(void)
{
    return random_between(&generator, -4, 4);
}

static void fill(mat4 m)
{
    for (int i = 0; i < 16; i++)
        m[i / 4][i % 4] = any();
}

static void assert_close(const void *ours, const void *theirs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        float a = ((const float *)ours)[i], b = ((const float *)theirs)[i];
        if (!(fabsf(a - b) <= 1e-4F * fmaxf(1, fabsf(b))))
            fail_msg("element %zu is %g, not %g", i, a, b);
    }
}

static void vectors_agree(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        vec3 a = {any(), any(), any()}, b = {any(), any(), any()}, theirs;
        assert_close(&(float){vec3_dot(a, b)}, &(float){glm_vec3_dot(a, b)}, 1);
        assert_close(&(float){vec3_length(a)}, &(float){glm_vec3_norm(a)}, 1);
        glm_vec3_cross(a, b, theirs);
        vec3_cross(a, a, b);
        assert_close(a, theirs, 3);
        glm_vec3_add(a, b, theirs);
        vec3_add(a, a, b);
        assert_close(a, theirs, 3);
        glm_vec3_sub(a, b, theirs);
        vec3_sub(b, a, b);
        assert_close(b, theirs, 3);
        glm_vec3_scale(a, 3, theirs);
        vec3_scale(a, a, 3);
        assert_close(a, theirs, 3);
        glm_vec3_normalize_to(a, theirs);
        vec3_normalize(a, a);
        assert_close(a, theirs, 3);
    }
}

static void products_agree_whichever_input_is_overwritten(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        mat4 a, b, ours, theirs;
        fill(a);
        fill(b);
        glm_mat4_mul(a, b, theirs);
        mat4_copy(ours, a);
        mat4_mul(ours, ours, b);
        assert_close(ours, theirs, 16);
        mat4_mul(b, a, b);
        assert_close(b, theirs, 16);

        vec4 v = {any(), any(), any(), any()}, product;
        glm_mat4_mulv(a, v, product);
        mat4_mul_vec4(v, a, v);
        assert_close(v, product, 4);
        glm_mat4_transpose_to(a, theirs);
        mat4_transpose(a, a);
        assert_close(a, theirs, 16);
    }
}

static void transforms_agree(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        mat4 ours, theirs;
        vec3 offset = {any(), any(), any()}, axis = {any(), any(), any()}, factors = {any(), any(), any()};
        float angle = any();
        mat4_identity(ours);
        mat4_translate(ours, ours, offset);
        mat4_rotate(ours, ours, angle, axis);
        mat4_scale(ours, ours, factors);
        mat4_translate(ours, ours, axis);
        glm_mat4_identity(theirs);
        glm_translate(theirs, offset);
        glm_rotate(theirs, angle, axis);
        glm_scale(theirs, factors);
        glm_translate(theirs, axis);
        assert_close(ours, theirs, 16);
    }
}

static void cameras_agree(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        mat4 ours, theirs;
        vec3 eye = {any(), any(), any()}, target = {any(), any(), any()}, up = {any(), any(), any()};
        mat4_look_at(ours, eye, target, up);
        glm_lookat(eye, target, up, theirs);
        assert_close(ours, theirs, 16);

        float degrees = 90 + 20 * any(), aspect = 2.1F + any() / 2, near = 4.1F + any(), far = 100 + any();
        mat4_perspective(ours, radians(degrees), aspect, near, far);
        glm_perspective(glm_rad(degrees), aspect, near, far, theirs);
        assert_close(ours, theirs, 16);

        float left = any(), right = 5 + any() / 8, bottom = any(), top = 9 + any();
        mat4_ortho(ours, left, right, bottom, top, near, far);
        glm_ortho(left, right, bottom, top, near, far, theirs);
        assert_close(ours, theirs, 16);
    }
}

static void inverses_agree(void **state)
{
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        mat4 ours, theirs;
        do
            fill(ours);
        while (fabsf(glm_mat4_det(ours)) < 10);
        glm_mat4_inv(ours, theirs);
        assert_true(mat4_inverse(ours, ours));
        assert_close(ours, theirs, 16);
    }
}

static void degenerate_inputs_are_handled(void **state)
{
    (void)state;
    mat4 identity, m, out;
    mat4_identity(identity);
    mat4_copy(out, identity);
    mat4_scale(m, identity, (vec3){1, 0, 1});
    assert_false(mat4_inverse(out, m));
    assert_memory_equal(out, identity, sizeof out);

    mat4_scale(m, identity, (vec3){1e-20F, 1e-20F, 1e-20F}); /* its determinant is too small for a float */
    assert_true(mat4_inverse(out, m));
    mat4_mul(out, out, m);
    assert_close(out, identity, 16);

    vec3 zero = {0};
    vec3_normalize(zero, zero);
    assert_close(zero, (vec3){0}, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_agree),    cmocka_unit_test(products_agree_whichever_input_is_overwritten),
        cmocka_unit_test(transforms_agree), cmocka_unit_test(cameras_agree),
        cmocka_unit_test(inverses_agree),   cmocka_unit_test(degenerate_inputs_are_handled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
