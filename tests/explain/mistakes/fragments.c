/* Mistakes from the rasterizer on. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "mistakes.h"

MISTAKE(misspelt_uniform, "unknown-uniform", "Did you mean `tint`?")
{
    use_shaders(NULL, "color = tint;");
    glUniform4f(location_of(broken ? "tnit" : "tint"), 1, 0.5F, 0, 1);
    glUniform1f(location_of("time"), 1); /* programs set what only some of their shaders have */
    draw_triangle();
}

MISTAKE(optimised_out, "unknown-uniform", "optimised out")
{
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    use_shaders(NULL, broken ? "color = vec4(0.0);" : "color = tint;");
    glUniform4f(location_of("tint"), 1, 0.5F, 0, 1);
    draw_triangle();
}

MISTAKE(stale_depth, "depth-not-cleared", "frame 1")
{
    use_shaders(NULL, NULL);
    glEnable(GL_DEPTH_TEST);
    draw_triangle();
    end_frame();
    glClear(GL_COLOR_BUFFER_BIT | (broken ? 0 : GL_DEPTH_BUFFER_BIT));
    draw_triangle();
}

MISTAKE(masked_clear, "depth-not-cleared", "glDepthMask(GL_FALSE) blocked the clear")
{
    use_shaders(NULL, NULL);
    glEnable(GL_DEPTH_TEST);
    draw_triangle();
    end_frame();
    glDepthMask(!broken);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDepthMask(GL_TRUE);
    draw_triangle();
}

MISTAKE(cleared_to_near, "depth-rejects-all", "against the cleared depth, 0")
{
    use_shaders(NULL, NULL);
    glEnable(GL_DEPTH_TEST);
    glClearDepth(broken ? 0 : 1);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw_triangle();
}

MISTAKE(sky_at_far_plane, "depth-rejects-all", "glDepthFunc(GL_LEQUAL)")
{
    use_camera(PROJECTED "gl_Position = gl_Position.xyww;");
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(broken ? GL_LESS : GL_LEQUAL);
    draw_triangle();
}

MISTAKE(stencil_never_written, "stencil-rejects-all", "1493 fragments appeared")
{
    use_shaders(NULL, NULL);
    glClear(GL_STENCIL_BUFFER_BIT);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, broken, 0xff);
    draw_triangle();
}

MISTAKE(no_depth_buffer, "no-depth-buffer", "drew over something nearer")
{
    make_framebuffer(make_texture(true), !broken);
    use_camera(NULL);
    set_view(-2, -1.5F, -3);
    glEnable(GL_DEPTH_TEST);
    draw_cube(false, 0);
}

MISTAKE(discards, "all-discarded", "12 | discard;")
{
    use_shaders(NULL, broken ? "color = vec4(uv, 0.0, 1.0);\nif (uv.x < 2.0)\n    discard;"
                             : "color = vec4(uv, 0.0, 1.0);\nif (uv.x < 0.2)\n    discard;");
    draw_triangle();
}

MISTAKE(depth_pass, "color-masked", "2 times in all")
{
    use_shaders(NULL, NULL);
    glEnable(GL_DEPTH_TEST);
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    draw_triangle();
    if (!broken)
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthFunc(GL_LEQUAL);
    draw_triangle();
}

MISTAKE(zero_alpha, "zero-alpha", "10 | color = vec4(uv, 1.0, 0.0);")
{
    use_shaders(NULL, broken ? "color = vec4(uv, 1.0, 0.0);" : "color = vec4(uv, 1.0, 0.5);");
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw_triangle();
}

MISTAKE(black_on_black, "same-as-background", "11 | color = vec4(light * vec3(uv, 1.0), 1.0);")
{
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    use_shaders(NULL, "float light = max(tint.z, 0.0);\ncolor = vec4(light * vec3(uv, 1.0), 1.0);");
    glUniform4f(location_of("tint"), 0, 0, broken ? -1 : 1, 0);
    draw_triangle();
}

/* It starts invisible either way. */
MISTAKE(fade_in, "zero-alpha zero-alpha", "frame 1")
{
    zero_alpha(true);
    end_frame();
    zero_alpha(broken);
}

MISTAKE(late_clear, "cleared-after-draw", "1493 pixels")
{
    use_shaders(NULL, NULL);
    draw_triangle();
    if (!broken)
        end_frame();
    glClear(GL_COLOR_BUFFER_BIT);
}

MISTAKE(no_mipmaps, "incomplete-texture", "GL_NEAREST_MIPMAP_LINEAR (the default)")
{
    use_shaders(NULL, TEXTURED);
    make_texture(false);
    if (!broken)
        glGenerateMipmap(GL_TEXTURE_2D);
    draw_triangle();
}

/* An incomplete texture that the shader never reaches does no harm. */
MISTAKE(unreached_texture, "incomplete-texture", "`image`")
{
    use_shaders(NULL, "color = tint.a > 0.5 ? texture(image, uv) : vec4(1.0);");
    glUniform4f(location_of("tint"), 0, 0, 0, broken);
    make_texture(false);
    draw_triangle();
}

MISTAKE(name_as_unit, "sampler-not-a-unit", "a texture named 1")
{
    use_shaders(NULL, TEXTURED);
    GLuint texture = make_texture(true);
    glUniform1i(location_of("image"), broken ? (GLint)texture : 0);
    draw_triangle();
}

static void draw_gradient(size_t stride, GLint alignment)
{
    enum { SIDE = 7 };
    GLubyte texels[SIDE * 24] = {0};
    for (size_t i = 0; i < (size_t)SIDE * SIDE * 3; i++)
        texels[i / (SIDE * 3) * stride + i % (SIDE * 3)] = (GLubyte)(i % 3 ? 35 * (i / 3 % SIDE) : 200);
    use_shaders(NULL, TEXTURED);
    make_texture(true);
    glPixelStorei(GL_UNPACK_ALIGNMENT, alignment);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, SIDE, SIDE, 0, GL_RGB, GL_UNSIGNED_BYTE, texels);
    draw_triangle();
}

MISTAKE(tight_rows, "row-alignment", "21 bytes")
{
    draw_gradient(21, broken ? 4 : 1);
}

MISTAKE(padded_rows, "row-alignment", "21 bytes")
{
    draw_gradient(broken ? 21 : 24, 4);
}

MISTAKE(feedback_loop, "feedback-loop", "texture 2")
{
    GLuint other = make_texture(true);
    make_framebuffer(make_texture(true), false);
    use_shaders(NULL, "color = 1.0 - texture(image, uv);");
    if (!broken)
        glBindTexture(GL_TEXTURE_2D, other);
    draw_triangle();
}

MISTAKE(negative_root, "nan-color", "sqrt(-2.177052) gives NaN")
{
    use_shaders(NULL, broken ? "float slope = uv.x - 2.0;\ncolor = vec4(sqrt(slope) + uv.y);"
                             : "float slope = uv.x - 2.0;\ncolor = vec4(sqrt(max(slope, 0.0)) + uv.y);");
    draw_triangle();
}

MISTAKE(unwritten_sum, "uninitialized-read", "11 | sum += uv * 0.5;")
{
    use_shaders(NULL, broken ? "vec2 sum, spare;\nsum += uv * 0.5;\ncolor = vec4(sum, 0.0, 1.0);"
                             : "vec2 sum = vec2(0.0), spare;\nvec2 copy = spare;\ncolor = vec4(sum + uv, 0.0, 1.0);");
    draw_triangle();
}

MISTAKE(unwritten_output, "uninitialized-read", "can end without writing `color`")
{
    use_shaders(NULL, broken ? "if (uv.x > 0.5) color = vec4(1.0);" : "color = vec4(uv.x > 0.5);");
    draw_triangle();
}

MISTAKE(unwritten_position, "uninitialized-read", "vertex shader, line 11")
{
    use_shaders(broken ? "float size;\ngl_Position = vec4(position * size, 1.0);"
                       : "float size = 1.0;\ngl_Position = vec4(position * size, 1.0);",
                NULL);
    draw_triangle();
}

MISTAKE(exit_unread, "all-discarded", "12 | discard;")
{
    discards(broken);
    exit(EXIT_SUCCESS);
}

PROGRAM(runs_on)
{
    for (;; usleep(10000)) {
        glClear(GL_COLOR_BUFFER_BIT);
        discards(broken);
        end_frame();
    }
}

/* A mistake that comes after much drawing, or after little. */
PROGRAM(heavy)
{
    use_shaders(NULL, NULL);
    feed_positions(sizeof triangle, triangle);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, broken ? 10000 : 10);
    no_mipmaps(true);
}

/* For traces: what can happen to a fragment, in draws of two instances each; and what pixel (48, 28) then holds. */
PROGRAM(layers)
{
    GLuint texture = make_texture(true), bits[4];
    make_framebuffer(texture, true);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, WIDTH, HEIGHT, 0, GL_RGBA, GL_FLOAT, NULL);
    make_texture(true);
    use_shaders("gl_Position = vec4(position.xy, 0.25 * float(gl_InstanceID), 1.0 + 0.3 * position.x);",
                "if (tint.a > 0.5) discard;\nvec4 sum = texture(image, uv);\n"
                "for (int i = 1; i < 4; i++)\n    sum += sin(uv.xyxy * float(i)) / 7.0;\ncolor = sum * fwidth(uv.x);");
    feed_positions(sizeof triangle, triangle);
    glEnable(GL_DEPTH_TEST);
    for (int draw = 0; draw < (broken ? 1 : 4); draw++) {
        glUniform4f(location_of("tint"), 0, 0, 0, draw == 1);
        (draw == 2 ? glEnable : glDisable)(GL_CULL_FACE);
        glCullFace(GL_FRONT);
        if (draw == 3) {
            glDepthFunc(GL_EQUAL);
            glEnable(GL_BLEND);
            glBlendFunc(GL_SRC_ALPHA, GL_ONE);
        }
        glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 2);
    }
    glReadPixels(48, 28, 1, 1, GL_RGBA, GL_FLOAT, bits);
    printf("bits [%u,%u,%u,%u]\n", bits[0], bits[1], bits[2], bits[3]);
}

/* For traces: the position of vertex 1, as transform feedback has it. */
PROGRAM(captured)
{
    (void)broken;
    GLuint program = use_shaders("vec3 bent = position + sin(position.yzx * 3.0) * 0.1;\n"
                                 "gl_Position = projection * view * model * vec4(bent, 1.0);",
                                 NULL);
    GLuint buffer, bits[12];
    glTransformFeedbackVaryings(program, 1, (const char *[]){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(program);
    set_matrix("model", (mat4){{2, 0, 0, 0}, {0, 2, 0, 0}, {0, 0, 2, 0}, {1, 0, 0, 1}});
    set_view(0, 0, 4);
    set_projection(radians(50), 1.5F, 0.1F);
    glGenBuffers(1, &buffer);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, sizeof bits, NULL, GL_STREAM_READ);
    glBeginTransformFeedback(GL_TRIANGLES);
    draw_triangle();
    glEndTransformFeedback();
    glGetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, 0, sizeof bits, bits);
    printf("bits [%u,%u,%u,%u]\n", bits[4], bits[5], bits[6], bits[7]);
}
