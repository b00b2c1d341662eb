/* Steps that make usable programs, textures, targets and arrays. Any of their calls may fail, and none checks. */
#include "fuzz/arguments.h"

static const char *const vertex_bodies[] = {
    "void main() { gl_Position = position; uv = position; }",
    "uniform vec4 shift[3]; uniform int which; in vec4 extra;"
    "void main() { gl_Position = position + shift[which]; uv = extra; gl_PointSize = shift[0].x; }",
    "uniform Block { vec4 shift[2]; };"
    "void main() { gl_Position = position / shift[gl_InstanceID].w; uv = shift[gl_VertexID]; }",
    "void main() { gl_Position = uv = position; gl_ClipDistance[0] = position.x; gl_ClipDistance[1] = 1.0 / uv.y; }",
};

static const char geometry_source[] =
    "#version 330\nlayout(triangles) in; layout(triangle_strip, max_vertices = 5) out; out vec4 uv;"
    "void main() { for (int i = 0; i < 7; i++) { gl_Position = uv = gl_in[i % 3].gl_Position * float(i);"
    "gl_Layer = gl_PrimitiveIDIn - 1; EmitVertex(); } }";

static const struct Sampling {
    GLenum target;
    const char *type, *statement;
} samplings[] = {
    {GL_TEXTURE_2D, "sampler2D", "result = uv"},
    {GL_TEXTURE_2D, "sampler2D", "if (uv.x < 0.0) discard; gl_FragDepth = uv.z; result = dFdx(uv)"},
    {GL_TEXTURE_2D, "sampler2D", "result = texture(image, uv.xy)"},
    {GL_TEXTURE_2D, "sampler2D", "result = textureLodOffset(image, uv.xy / uv.z, uv.w, ivec2(-8, 7))"},
    {GL_TEXTURE_2D, "isampler2D", "result = vec4(texelFetch(image, ivec2(uv.xy / uv.z), int(uv.w)))"},
    {GL_TEXTURE_2D, "sampler2DShadow", "result = vec4(textureProj(image, uv))"},
    {GL_TEXTURE_3D, "sampler3D", "result = texture(image, uv.xyz * 9.0, uv.w)"},
    {GL_TEXTURE_CUBE_MAP, "samplerCube", "result = textureGrad(image, uv.xyz, uv.yzw, 1.0 / uv.wzx)"},
    {GL_TEXTURE_2D_ARRAY, "sampler2DArray", "result = texture(image, uv.xyz / uv.w)"},
    {GL_TEXTURE_1D, "sampler1D", "result = texture(image, uv.x / uv.y)"},
    {GL_TEXTURE_RECTANGLE, "sampler2DRect", "result = texture(image, uv.xy / uv.z)"},
    {GL_TEXTURE_BUFFER, "samplerBuffer", "result = texelFetch(image, int(uv.x / uv.y))"},
    {GL_TEXTURE_2D_MULTISAMPLE, "sampler2DMS", "result = texelFetch(image, ivec2(uv.xy * 40.0), int(uv.z * 9.0))"},
};

static const struct Sampling *take_sampling(void)
{
    return &samplings[take_below(sizeof samplings / sizeof *samplings)];
}

static void attach_shader(GLuint program, GLenum type, const char *const *strings, GLsizei count)
{
    GLuint shader = glCreateShader(type);
    glShaderSource(shader, count, strings, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void make_program(void)
{
    const char *name = (const char *)glGetString(GL_VERSION);
    const char *version = name && strstr(name, "ES") ? "#version 300 es\nprecision highp float;" : "#version 330\n";
    const char *vertex = vertex_bodies[take_below(sizeof vertex_bodies / sizeof *vertex_bodies)];
    const struct Sampling *sampling = take_sampling();
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, (const char *[]){version, "in vec4 position; out vec4 uv;", vertex}, 3);
    attach_shader(program, GL_FRAGMENT_SHADER,
                  (const char *[]){version, "in vec4 uv; out vec4 result; uniform highp ", sampling->type,
                                   " image; void main() {", sampling->statement, "; }"},
                  6);
    if (take_below(6) == 5)
        attach_shader(program, GL_GEOMETRY_SHADER, (const char *[]){geometry_source}, 1);
    glTransformFeedbackVaryings(program, (GLsizei)take_below(3), (const char *[]){"uv", "gl_Position"},
                                GL_INTERLEAVED_ATTRIBS + take_below(2));
    glBindAttribLocation(program, 0, "position");
    glLinkProgram(program);
    glUseProgram(program);
}

static GLsizei take_size(void)
{
    return 1 + (GLsizei)take_below(take_below(2) ? 5 : 70);
}

static GLuint make_texture_of(GLenum target)
{
    GLuint texture = 0;
    GLenum format = take_enum(&enums_InternalFormat);
    GLsizei width = take_size(), height = take_below(2) ? take_size() : width, levels = 1 + (GLsizei)take_below(3);
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    switch (target) {
    case GL_TEXTURE_1D: EXTENSION(glTexStorage1D)(target, levels, format, width); break;
    case GL_TEXTURE_3D:
    case GL_TEXTURE_2D_ARRAY: EXTENSION(glTexStorage3D)(target, levels, format, width, height, take_size()); break;
    case GL_TEXTURE_BUFFER: glTexBuffer(target, format, take_name()); break;
    case GL_TEXTURE_2D_MULTISAMPLE: glTexImage2DMultisample(target, 4, format, width, height, GL_TRUE); break;
    default: EXTENSION(glTexStorage2D)(target, levels, format, width, height);
    }
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, (GLint)TAKE_ONE_OF(GL_NEAREST, GL_LINEAR, GL_LINEAR_MIPMAP_LINEAR));
    glTexParameteri(target, GL_TEXTURE_WRAP_S, (GLint)TAKE_ONE_OF(GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER));
    return texture;
}

static void make_texture(void)
{
    make_texture_of(take_sampling()->target);
}

static void upload_level(void)
{
    GLenum format = TAKE_ONE_OF(GL_RGBA, GL_RGB, GL_LUMINANCE, GL_DEPTH_COMPONENT, GL_RG);
    GLenum type = TAKE_ONE_OF(GL_UNSIGNED_BYTE, GL_FLOAT, GL_UNSIGNED_SHORT, GL_UNSIGNED_SHORT_5_6_5);
    GLint level = (GLint)take_below(4), size = (GLint)take_below(20) >> level;
    glTexImage2D(GL_TEXTURE_2D, level, (GLint)format, size, size, 0, format, type,
                 take_address(GL_PIXEL_UNPACK_BUFFER_BINDING));
}

static void attach_target(void)
{
    GLuint framebuffer = 0;
    if (take_below(2) == 0) {
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(TAKE_ONE_OF(GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER), framebuffer);
    }
    GLenum attachment =
        TAKE_ONE_OF(GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_DEPTH_ATTACHMENT, GL_DEPTH_STENCIL_ATTACHMENT);
    GLuint texture = make_texture_of(take_sampling()->target);
    if (take_below(2))
        glFramebufferTexture(GL_FRAMEBUFFER, attachment, texture, 0);
    else
        glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE && take_below(16) < 15)
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void change_rendering(void)
{
    glEnable(TAKE_ONE_OF(GL_BLEND, GL_DEPTH_TEST, GL_STENCIL_TEST, GL_DEPTH_CLAMP, GL_CLIP_DISTANCE0, GL_SCISSOR_TEST,
                         GL_PROGRAM_POINT_SIZE, GL_POLYGON_OFFSET_FILL, GL_SAMPLE_ALPHA_TO_COVERAGE, GL_LINE_SMOOTH,
                         GL_LIGHTING, GL_TEXTURE_2D, GL_FOG, GL_LINE_STIPPLE, GL_POINT_SMOOTH, GL_COLOR_LOGIC_OP));
    if (take_below(4) == 3)
        glUseProgram(0);
}

static void fill_buffer(void)
{
    GLenum target = TAKE_ONE_OF(GL_ELEMENT_ARRAY_BUFFER, GL_UNIFORM_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER,
                                GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_PACK_BUFFER, GL_ARRAY_BUFFER);
    GLsizeiptr size = 16 * (GLsizeiptr)take_below(256);
    glBindBufferBase(target, 0, make_buffer(target, size, take_data()));
}

static void feed_positions(void)
{
    make_buffer(GL_ARRAY_BUFFER, 1024, take_data());
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

static void draw(void)
{
    GLenum mode = take_below(take_below(4) < 3 ? GL_TRIANGLE_FAN + 1 : GL_TRIANGLE_STRIP_ADJACENCY + 1);
    glDrawArrays(mode, 0, (GLsizei)take_below(SIZE));
}

static void draw_immediately(void)
{
    glBegin(take_below(GL_POLYGON + 1));
    for (uint32_t count = take_below(6); count; count--)
        glVertex4fv(take_below(4) < 3 ? take_data() : take_floats());
    glEnd();
}

static void read_back(void)
{
    glReadPixels(0, 0, SIZE, SIZE, GL_RGBA, GL_UNSIGNED_BYTE, (void *)take_pixel_output());
}

static void start_drawing(void)
{
    make_program();
    feed_positions();
    draw();
}

Step *const scene_steps[] = {start_drawing,   make_program, make_texture, upload_level, attach_target,    fill_buffer,
                             feed_positions,  draw,         draw,         draw,         draw_immediately, read_back,
                             change_rendering};
const size_t scene_step_count = sizeof scene_steps / sizeof *scene_steps;
