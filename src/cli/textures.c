#include "textures.h"

Textures textures_load(const Settings *settings, const Model *model)
{
    static uint8_t white[] = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    Textures textures = {.settings = settings,
                         .given = allocate(settings->count, sizeof(Texture)),
                         .skins = allocate(model->skin_count, sizeof(Texture)),
                         .white.picture = {1, 1, white}};
    for (size_t i = 0; i < settings->count; i++) {
        const char *problem = picture_load(&textures.given[i].picture, settings->items[i].text);
        if (problem)
            fail("cannot read the texture '%s': %s", settings->items[i].text, problem);
    }
    for (size_t i = 0; i < model->skin_count; i++)
        textures.skins[i].picture = model->skins[i].picture;
    return textures;
}

void textures_free(Textures *textures)
{
    for (size_t i = 0; i < textures->settings->count; i++)
        free(textures->given[i].picture.pixels);
    free(textures->checkerboard.picture.pixels);
    free(textures->given);
    free(textures->skins);
}

Texture *textures_given(const Textures *textures, const char *name)
{
    const Setting *setting = settings_find(textures->settings, name);
    return setting ? &textures->given[setting - textures->settings->items] : NULL;
}

Texture *textures_checkerboard(Textures *textures)
{
    if (!textures->checkerboard.picture.pixels)
        textures->checkerboard.picture = picture_checkerboard();
    return &textures->checkerboard;
}

Texture *textures_base(Textures *textures, const Material *material)
{
    Texture *replacement = textures_given(textures, "");
    if (replacement)
        return replacement;
    return material->textured ? &textures->skins[material->skin] : &textures->white;
}

static void upload(Texture *texture)
{
    const Picture *picture = &texture->picture;
    int limit = driver_integer(GL_MAX_TEXTURE_SIZE);
    if (picture->width > limit || picture->height > limit)
        fail("a texture of %dx%d is larger than the driver's limit of %d", picture->width, picture->height, limit);
    glGenTextures(1, &texture->id);
    glBindTexture(GL_TEXTURE_2D, texture->id);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, picture->width, picture->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 picture->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

void texture_bind(Texture *texture, int unit, const Wrap wrap[2])
{
    static const GLint modes[] = {
        [WRAP_REPEAT] = GL_REPEAT, [WRAP_CLAMP] = GL_CLAMP_TO_EDGE, [WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    if (!texture->id)
        upload(texture);
    glBindTexture(GL_TEXTURE_2D, texture->id);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, modes[wrap[0]]);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, modes[wrap[1]]);
}
