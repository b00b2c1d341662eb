/* The pictures that samplers read, as textures with mipmaps. Each is uploaded when it is first wanted. */
#pragma once

#include "driver.h"
#include "model.h"

typedef struct Texture {
    Picture picture;
    GLuint id;
} Texture;

typedef struct Textures {
    const Settings *settings;
    Texture *given; /* one for each setting */
    Texture *skins; /* these borrow the model's pictures */
    Texture checkerboard, white;
} Textures;

/* Fails if a file that the settings name cannot be read. */
Textures textures_load(const Settings *settings, const Model *model);
void textures_free(Textures *textures);

/* What --texture gave for this name, or null. */
Texture *textures_given(const Textures *textures, const char *name);
Texture *textures_checkerboard(Textures *textures);
/* The model's texture or the one that replaces it, and white where it has none. */
Texture *textures_base(Textures *textures, const Material *material);

void texture_bind(Texture *texture, int unit, const Wrap wrap[2]);
