/* Mistakes on the way to the rasterizer. */
#include <string.h>

#include "mistakes.h"

MISTAKE(misspelt_matrix, "shader-failed", "`porjection` is not declared; did you mean `projection`?")
{
    use_camera(broken ? "gl_Position = porjection * view * model * vec4(position, 1.0);" : NULL);
    draw_triangle();
}

MISTAKE(misspelt_position, "shader-failed", "did you mean `gl_Position`?")
{
    use_camera(broken ? PROJECTED "\ngl_position.y = 0.5;" : PROJECTED "\ngl_Position.y += 0.5;");
    draw_triangle();
}

MISTAKE(wrong_call, "gl-error", "GL_INVALID_ENUM in glEnable")
{
    use_camera(NULL);
    glGetIntegerv(GL_MAX_TESS_GEN_LEVEL, &(GLint){0}); /* only to see if it is there */
    glEnable(broken ? GL_DEPTH : GL_DEPTH_TEST);
    draw_triangle();
}

MISTAKE(other_program, "uniform-never-set", "while program 4 was in use")
{
    const char *vertex = "gl_Position = model * vec4(position, 1.0);";
    GLuint wanted = use_shaders(vertex, NULL);
    GLint location = location_of("model");
    mat4 model;
    mat4_identity(model);
    if (broken)
        use_shaders(vertex, NULL);
    glUniformMatrix4fv(location, 1, GL_FALSE, &model[0][0]);
    glUseProgram(wanted);
    draw_triangle();
}

MISTAKE(zero_matrix, "zero-matrix", "`model`")
{
    use_camera(NULL);
    mat4 model = {{0}};
    if (!broken)
        mat4_identity(model);
    mat4_translate(model, model, (vec3){0.5F, 0, 0});
    set_matrix("model", model);
    draw_triangle();
}

MISTAKE(look_along_up, "nan-position", "`view` holds NaN")
{
    mat4 view;
    use_camera(NULL);
    vec3 side;
    vec3_cross(side, (vec3){0, 0, -1}, (vec3){0, !broken, broken});
    mat4_look_at(view, (vec3){0, 0, 4}, (vec3){0, 0, 0}, (vec3){0, 1, 0});
    for (int i = 0; i < 3; i++) /* as most libraries normalize it */
        view[i][0] = side[i] / vec3_length(side);
    set_matrix("view", view);
    draw_triangle();
}

MISTAKE(divide_by_zero, "nan-position", "(-0.7, -0.6) / 0 gives (-Infinity, -Infinity)")
{
    use_shaders(broken ? "gl_Position = vec4(position.xy / position.z, 0.0, 1.0);" : NULL, NULL);
    draw_triangle();
}

MISTAKE(zero_w, "zero-w", "10 | gl_Position = vec4(position, 0.0);")
{
    use_shaders(broken ? "gl_Position = vec4(position, 0.0);" : NULL, NULL);
    draw_triangle();
}

static void draw_cube_at(float x, float z)
{
    mat4 model;
    use_camera(NULL);
    mat4_identity(model);
    mat4_translate(model, model, (vec3){x, 0, z});
    set_matrix("model", model);
    draw_cube(false, 0);
}

MISTAKE(behind, "behind-camera", "w runs from -3.5 to -2.5")
{
    draw_cube_at(0.5F, broken ? 7 : -1);
}

MISTAKE(too_far, "outside-frustum", "beyond the far plane")
{
    draw_cube_at(0, broken ? -150 : -5);
}

/* The second cube is off the screen either way, and that is only worth telling if there is nothing else. */
MISTAKE(off_to_the_side, "outside-frustum outside-frustum", "beyond the right plane")
{
    draw_cube_at(broken ? 12 : 1, 0);
    draw_cube_at(20, 0);
}

MISTAKE(near_zero, "near-plane-zero", "`projection`")
{
    use_camera(NULL);
    set_projection(radians(45), 1.5F, broken ? 0 : 0.1F);
    glEnable(GL_DEPTH_TEST);
    draw_triangle();
}

MISTAKE(sky_box, "near-plane-zero", "`projection`")
{
    use_camera(PROJECTED "gl_Position = gl_Position.xyww;");
    set_projection(radians(45), 1.5F, broken ? 0 : 0.1F);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    draw_triangle();
}

MISTAKE(matrix_order, "wrong-matrix-order zero-w", "374 fragments appeared")
{
    use_camera(broken ? "gl_Position = model * view * projection * vec4(position, 1.0);" : NULL);
    draw_triangle();
}

MISTAKE(transposed, "transposed-matrix zero-w", "(0, 0, -3)")
{
    mat4 view;
    use_camera(NULL);
    mat4_identity(view);
    mat4_translate(view, view, (vec3){0, 0, -3});
    glUniformMatrix4fv(location_of("view"), 1, broken, &view[0][0]);
    draw_triangle();
}

/* Transposed matrices are right for a shader that multiplies from the left. */
MISTAKE(row_vectors, "transposed-matrix", "(0.3, 0.2, 0)")
{
    mat4 model;
    use_shaders("gl_Position = vec4(position, 1.0) * model;", NULL);
    mat4_identity(model);
    mat4_translate(model, model, (vec3){0.3F, 0.2F, 0});
    glUniformMatrix4fv(location_of("model"), 1, !broken, &model[0][0]);
    draw_triangle();
}

MISTAKE(degrees, "degrees-as-radians", "acts as 58.3 degrees")
{
    use_camera(NULL);
    set_projection(broken ? 45 : radians(45), 1.5F, 0.1F);
    draw_triangle();
}

MISTAKE(integer_aspect, "integer-aspect", "96x64")
{
    int rounded_down = WIDTH / HEIGHT;
    use_camera(NULL);
    set_projection(radians(45), broken ? (float)rounded_down : (float)WIDTH / HEIGHT, 0.1F);
    draw_triangle();
}

MISTAKE(array_disabled, "attribute-disabled", "glEnableVertexAttribArray(0)")
{
    use_camera(NULL);
    feed_positions(sizeof triangle, triangle);
    if (broken)
        glDisableVertexAttribArray(0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

MISTAKE(integer_input, "attribute-type", "glVertexAttribIPointer")
{
    compile_and_link("#version 330\nlayout(location = 0) in vec3 position; layout(location = 1) in int bone;"
                     "void main() { gl_Position = vec4(position * (bone == 1 ? 1.0 : 0.5), 1.0); }",
                     "#version 330\nout vec4 color; void main() { color = vec4(1.0); }");
    upload(GL_ARRAY_BUFFER, sizeof(int[3]), (int[]){1, 1, 1});
    if (broken)
        glVertexAttribPointer(1, 1, GL_INT, GL_FALSE, 0, NULL);
    else
        glVertexAttribIPointer(1, 1, GL_INT, 0, NULL);
    glEnableVertexAttribArray(1);
    draw_triangle();
}

MISTAKE(count_in_floats, "read-past-buffer", "element 8 of `position`")
{
    use_shaders(NULL, NULL);
    feed_positions(sizeof triangle, triangle);
    glDrawArrays(GL_TRIANGLES, 0, broken ? 9 : 3);
}

MISTAKE(small_block, "read-past-buffer", "needs 32 bytes, and its buffer has 24")
{
    static const float padded[] = {1, 1, 1, 0, 0.1F, 0.1F, 0.1F, 0};
    compile_and_link("#version 330\nlayout(location = 0) in vec3 position; uniform Place { vec3 scale, shift; };"
                     "void main() { gl_Position = vec4(position * scale + shift, 1.0); }",
                     "#version 330\nout vec4 color; void main() { color = vec4(1.0); }");
    GLint buffer;
    upload(GL_UNIFORM_BUFFER, broken ? sizeof(float[6]) : sizeof padded, padded);
    glGetIntegerv(GL_UNIFORM_BUFFER_BINDING, &buffer);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, (GLuint)buffer);
    draw_triangle();
}

MISTAKE(indices_from_one, "one-based-indices", "from 1 to 8")
{
    use_camera(NULL);
    draw_cube(false, broken);
}

MISTAKE(stride_in_floats, "wrong-stride", "3 * sizeof(float)")
{
    use_shaders(NULL, NULL);
    feed_positions(sizeof triangle, triangle);
    glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, broken ? 3 : 3 * sizeof(float), NULL);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

MISTAKE(doubles, "doubles-as-floats", "as doubles -0.7, -0.6")
{
    static const double wide[] = {-0.7, -0.6, 0, 0.7, -0.6, 0, 0.1, 0.8, 0};
    float twice[18];
    memcpy(twice, triangle, sizeof triangle);
    memcpy(twice + 9, triangle, sizeof triangle);
    use_shaders(NULL, NULL);
    feed_positions(sizeof wide, broken ? (const void *)wide : twice);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

MISTAKE(clockwise_triangle, "all-culled", "they wind clockwise")
{
    use_shaders("gl_Position = vec4(-position.x, position.yz, 1.0);", NULL);
    glEnable(GL_CULL_FACE);
    glFrontFace(broken ? GL_CCW : GL_CW);
    draw_triangle();
}

MISTAKE(clockwise_cube, "inside-out", "glFrontFace(GL_CW)")
{
    use_camera(NULL);
    set_view(2, 1.5F, 3);
    glEnable(GL_CULL_FACE);
    glEnable(GL_DEPTH_TEST);
    draw_cube(broken, 0);
}

/* The far side is drawn on purpose if the near side is too. */
MISTAKE(outline, "inside-out", "glFrontFace(GL_CW)")
{
    clockwise_cube(true);
    if (!broken)
        draw_cube(false, 0);
}

MISTAKE(collapsed, "zero-area", "12 | gl_Position.y = 0.5;")
{
    use_camera(broken ? PROJECTED "\ngl_Position.x = 0.5;\ngl_Position.y = 0.5;"
                      : PROJECTED "\ngl_Position.x += 0.5;\ngl_Position.y += 0.5;");
    draw_cube(false, 0);
}

MISTAKE(empty_viewport, "empty-viewport", "the viewport is 0x64")
{
    use_shaders(NULL, NULL);
    glViewport(0, 0, broken ? 0 : WIDTH, HEIGHT);
    draw_triangle();
}

MISTAKE(empty_scissor, "empty-viewport", "the scissor box is 40x40 at (200, 0)")
{
    use_shaders(NULL, NULL);
    glEnable(GL_SCISSOR_TEST);
    glScissor(broken ? 200 : 20, 0, 40, 40);
    draw_triangle();
}

MISTAKE(fixed_function, "behind-camera", "glBegin")
{
    glMatrixMode(GL_PROJECTION);
    glFrustum(-0.15, 0.15, -0.1, 0.1, 0.2, 50);
    glMatrixMode(GL_MODELVIEW);
    glTranslatef(0, 0, broken ? 3 : -3);
    glBegin(GL_TRIANGLES);
    for (size_t i = 0; i < 3; i++)
        glVertex3fv(triangle + 3 * i);
    glEnd();
}
