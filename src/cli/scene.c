#include "scene.h"

Scene scene_load(const Options *options)
{
    Scene scene = {.options = options, .model = model_load(options)};
    scene.textures = textures_load(&options->textures, &scene.model);
    scene.buffers = allocate(scene.model.mesh_count, sizeof(Buffers));
    bool is_retextured = textures_given(&scene.textures, "") != NULL;
    for (size_t i = 0; i < scene.model.mesh_count && is_retextured; i++)
        memcpy(scene.model.meshes[i].material.color, (vec3){1, 1, 1}, sizeof(vec3));
    return scene;
}

void scene_free(Scene *scene)
{
    inputs_free(&scene->inputs);
    program_free(&scene->program);
    textures_free(&scene->textures);
    model_free(&scene->model);
    free(scene->buffers);
}

/* The one kind of primitive that the program takes, or PRIMITIVE_COUNT if it takes any. */
static Primitive accepted_primitive(const Program *program)
{
    if (!program->sources[STAGE_GEOMETRY].text)
        return PRIMITIVE_COUNT;
    switch (program_integer(program, GL_GEOMETRY_INPUT_TYPE)) {
    case GL_POINTS: return PRIMITIVE_POINT;
    case GL_LINES:
    case GL_LINES_ADJACENCY: return PRIMITIVE_LINE;
    default: return PRIMITIVE_TRIANGLE;
    }
}

static char *check_geometry_input(const Scene *scene, const Program *program)
{
    Primitive accepted = accepted_primitive(program);
    if (accepted == PRIMITIVE_COUNT || accepted == PRIMITIVE_POINT)
        return NULL;
    const char *path = program->sources[STAGE_GEOMETRY].path;
    int input = program_integer(program, GL_GEOMETRY_INPUT_TYPE);
    if (input != GL_LINES && input != GL_TRIANGLES)
        return format_text("%s: error: models have no adjacency; take points, lines or triangles\n", path);
    for (size_t i = 0; i < scene->model.mesh_count && !scene->options->points; i++)
        if (scene->model.meshes[i].indices[accepted].count)
            return NULL;
    return format_text("%s: error: the shader takes %s, and there are none to draw\n", path,
                       accepted == PRIMITIVE_LINE ? "lines" : "triangles");
}

char *scene_load_shaders(Scene *scene)
{
    Program program;
    Inputs inputs;
    char *problems = program_build(&program, scene->options, &scene->model);
    if (!problems)
        problems = check_geometry_input(scene, &program);
    if (!problems)
        problems = inputs_connect(&inputs, &program, scene->options, &scene->model, &scene->textures);
    if (problems) {
        program_free(&program);
        return problems;
    }
    inputs_free(&scene->inputs);
    program_free(&scene->program);
    scene->inputs = inputs;
    scene->program = program;
    return NULL;
}

bool scene_feeds(const Scene *scene, size_t field)
{
    for (size_t i = 0; i < scene->inputs.feed_count; i++)
        if (scene->inputs.feeds[i].fact->field == field)
            return true;
    return false;
}

int scene_samples(const Scene *scene)
{
    return scene->options->model ? scene->options->samples : 1;
}

Shot scene_shot(const Scene *scene)
{
    const Options *options = scene->options;
    return (Shot){.width = options->size[0],
                  .height = options->size[1],
                  .camera = camera_place(options, &scene->model),
                  .wireframe = options->wireframe};
}

/* What stays the same through a frame. */
typedef struct Pass {
    Scene *scene;
    Facts facts;
    Primitive accepted;
    bool fills; /* triangles come out as filled triangles */
} Pass;

static Facts frame_facts(const Scene *scene, const Shot *shot)
{
    const Options *options = scene->options;
    double seconds = options->time + shot->seconds;
    float time = (float)(seconds * options->time_scale);
    Facts facts = {.time = {time},
                   .time_step = {(float)(options->time_scale / options->fps)},
                   .frame = {(float)shot->frame},
                   .frame_rate = {(float)options->fps},
                   .date = {[3] = time},
                   .resolution = {(float)shot->width, (float)shot->height, 1}};
    memcpy(facts.mouse, shot->mouse, sizeof(vec4));
    Camera camera = shot->camera;
    if (options->turntable)
        camera.around -= (float)(360 * fmod(seconds / options->turn_time, 1));
    camera_view(facts.view, &camera);
    camera_projection(facts.projection, &camera, &scene->model, (float)shot->width / (float)shot->height);
    return facts;
}

static void set_switch(GLenum name, bool on)
{
    (on ? glEnable : glDisable)(name);
}

/* Returns true if the buffer is new, and so needs filling. */
static bool bind_buffer(GLenum target, GLuint *buffer)
{
    bool is_new = !*buffer;
    if (is_new)
        glGenBuffers(1, buffer);
    glBindBuffer(target, *buffer);
    return is_new;
}

static void bind_attribute(const Attribute *attribute, const Mesh *mesh, Buffers *buffers)
{
    Array array = attribute->array;
    if (array == ARRAY_COUNT || (!mesh->arrays[array] && array != ARRAY_UV)) {
        glDisableVertexAttribArray(attribute->location);
        glVertexAttrib4fv(attribute->location, attribute->constant);
        return;
    }
    if (bind_buffer(GL_ARRAY_BUFFER, &buffers->arrays[array])) {
        float *projected = mesh->arrays[array] ? NULL : mesh_project_uv(mesh);
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(mesh->vertex_count * array_width(array) * sizeof(float)),
                     projected ? projected : mesh->arrays[array], GL_STATIC_DRAW);
        free(projected);
    }
    glEnableVertexAttribArray(attribute->location);
    glVertexAttribPointer(attribute->location, (GLint)array_width(array), GL_FLOAT, GL_FALSE, 0, NULL);
}

static void bind_mesh(Scene *scene, size_t index)
{
    const Mesh *mesh = &scene->model.meshes[index];
    for (size_t i = 0; i < scene->inputs.attribute_count; i++)
        bind_attribute(&scene->inputs.attributes[i], mesh, &scene->buffers[index]);
    for (size_t unit = 0; unit < scene->inputs.sampler_count; unit++) {
        Texture *texture = scene->inputs.samplers[unit].texture;
        if (texture)
            texture_bind(texture, (int)unit, (Wrap[]){WRAP_REPEAT, WRAP_REPEAT});
        else
            texture_bind(textures_base(&scene->textures, &mesh->material), (int)unit, mesh->material.wrap);
    }
}

static void send_facts(Pass *pass, Primitive primitive)
{
    const Inputs *inputs = &pass->scene->inputs;
    pass->facts.is_solid[0] = pass->fills && (primitive == PRIMITIVE_TRIANGLE || pass->accepted != PRIMITIVE_COUNT);
    for (size_t i = 0; i < inputs->feed_count; i++)
        fact_send(inputs->feeds[i].fact, &pass->facts, inputs->feeds[i].uniform);
}

static void draw_mesh(Pass *pass, size_t index)
{
    static const GLenum modes[PRIMITIVE_COUNT] = {GL_POINTS, GL_LINES, GL_TRIANGLES};
    const Mesh *mesh = &pass->scene->model.meshes[index];
    if (pass->scene->options->points || pass->accepted == PRIMITIVE_POINT || mesh_is_cloud(mesh)) {
        send_facts(pass, PRIMITIVE_POINT);
        if (pass->accepted == PRIMITIVE_POINT || pass->accepted == PRIMITIVE_COUNT)
            glDrawArrays(GL_POINTS, 0, (GLsizei)mesh->vertex_count);
        return;
    }
    for (Primitive primitive = 0; primitive < PRIMITIVE_COUNT; primitive++) {
        const Indices *indices = &mesh->indices[primitive];
        if (!indices->count || (pass->accepted != primitive && pass->accepted != PRIMITIVE_COUNT))
            continue;
        if (bind_buffer(GL_ELEMENT_ARRAY_BUFFER, &pass->scene->buffers[index].indices[primitive]))
            glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(indices->count * sizeof(uint32_t)), indices->items,
                         GL_STATIC_DRAW);
        send_facts(pass, primitive);
        glDrawElements(modes[primitive], (GLsizei)indices->count, GL_UNSIGNED_INT, NULL);
    }
}

static bool is_blended(const Scene *scene, const Part *part)
{
    return scene->options->blend || scene->model.meshes[part->mesh].material.alpha == ALPHA_BLENDED;
}

/* Over a see-through background the framebuffer holds colour times alpha, so that edges average properly. */
static void set_blending(const Scene *scene, bool blends)
{
    GLenum kept = blends ? GL_ONE_MINUS_SRC_ALPHA : GL_ZERO;
    bool may_write_alpha = scene->options->shaders[STAGE_FRAGMENT] && scene->options->background[3] < 1;
    set_switch(GL_BLEND, blends || may_write_alpha);
    glBlendFuncSeparate(GL_SRC_ALPHA, kept, GL_ONE, kept);
}

static void draw_part(Pass *pass, const Part *part)
{
    Scene *scene = pass->scene;
    const Material *material = &scene->model.meshes[part->mesh].material;
    Facts *facts = &pass->facts;
    mat4_copy(facts->model, part->transform);
    facts_override(facts, &scene->options->uniforms);
    facts_derive(facts);
    memcpy(facts->base_color, material->color, sizeof(vec4));
    facts->alpha_cutoff[0] = material->alpha == ALPHA_CUT_OUT ? material->cutoff : 0;
    facts->is_blended[0] = is_blended(scene, part);

    bool is_mirrored = mat4_cofactor(part->transform, 3, 3) < 0;
    glFrontFace((scene->options->winding == WINDING_CW) != is_mirrored ? GL_CW : GL_CCW);
    glDepthMask(material->alpha != ALPHA_BLENDED);
    set_blending(scene, is_blended(scene, part));
    bind_mesh(scene, part->mesh);
    draw_mesh(pass, part->mesh);
}

typedef struct Turn {
    const Part *part;
    float depth;
} Turn;

static int compare_turns(const void *first, const void *second)
{
    const Turn *a = first, *b = second;
    if (a->depth != b->depth)
        return a->depth < b->depth ? -1 : 1;
    return a->part < b->part ? -1 : 1;
}

/* Opaque parts in the file's order, then blended ones from back to front, judged by their first vertex. */
static void draw_parts(Pass *pass)
{
    const Model *model = &pass->scene->model;
    Turn *turns = allocate(model->part_count, sizeof *turns);
    for (size_t i = 0; i < model->part_count; i++) {
        vec4 point;
        model_world_position(point, model, &model->parts[i], 0);
        mat4_mul_vec4(point, pass->facts.view, point);
        bool is_sorted = is_blended(pass->scene, &model->parts[i]) && isfinite(point[2]);
        turns[i] = (Turn){&model->parts[i], is_sorted ? point[2] : -INFINITY};
    }
    qsort(turns, model->part_count, sizeof *turns, compare_turns);
    for (size_t i = 0; i < model->part_count; i++)
        draw_part(pass, turns[i].part);
    free(turns);
}

static void set_drawing_state(Scene *scene, const Shot *shot)
{
    const Options *options = scene->options;
    if (!scene->vertex_array)
        glGenVertexArrays(1, &scene->vertex_array);
    glBindVertexArray(scene->vertex_array);
    glUseProgram(scene->program.id);
    uniforms_bind_blocks(&scene->inputs.uniforms);
    set_switch(GL_DEPTH_TEST, options->model != NULL);
    set_switch(GL_CULL_FACE, options->cull != CULL_NONE);
    glCullFace(options->cull == CULL_FRONT ? GL_FRONT : GL_BACK);
    glPolygonMode(GL_FRONT_AND_BACK, shot->wireframe ? GL_LINE : GL_FILL);
    glPointSize((float)options->point_size);
    set_switch(GL_PROGRAM_POINT_SIZE, program_mentions(&scene->program, "gl_PointSize"));
    if (program_mentions(&scene->program, "gl_PointCoord"))
        glEnable(GL_POINT_SPRITE);
}

void scene_draw(Scene *scene, const Shot *shot)
{
    const float *background = scene->options->background, alpha = background[3];
    glViewport(0, 0, shot->width, shot->height);
    glDepthMask(true);
    glClearColor(background[0] * alpha, background[1] * alpha, background[2] * alpha, alpha);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (!scene->program.id)
        return;
    set_drawing_state(scene, shot);
    Pass pass = {scene, frame_facts(scene, shot), accepted_primitive(&scene->program), !shot->wireframe};
    if (pass.accepted != PRIMITIVE_COUNT)
        pass.fills &= program_integer(&scene->program, GL_GEOMETRY_OUTPUT_TYPE) == GL_TRIANGLE_STRIP;
    draw_parts(&pass);
}
