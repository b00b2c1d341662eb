/* Configs as EGL describes and chooses them (EGL 1.5, section 3.4). */
#include "winsys/egl/internal.h"

enum { ALL_APIS = EGL_OPENGL_BIT | EGL_OPENGL_ES2_BIT | EGL_OPENGL_ES3_BIT };

/* EGL's default for EGL_RENDERABLE_TYPE is OpenGL ES 1, which we lack. Many programs keep that default, or spell it
 * out, and then make another kind of context. So it filters nothing, and an ES 1 context is refused with a reason. */
static const ConfigAttribute attributes[] = {
    {EGL_CONFIG_ID, MATCH_ALONE, DONT_CARE, CONFIG_FIELD(id)},
    {EGL_BUFFER_SIZE, MATCH_AT_LEAST, 0, CONFIG_FIELD(color_bits)},
    {EGL_RED_SIZE, MATCH_AT_LEAST, 0, CONFIG_CONSTANT(8)},
    {EGL_GREEN_SIZE, MATCH_AT_LEAST, 0, CONFIG_CONSTANT(8)},
    {EGL_BLUE_SIZE, MATCH_AT_LEAST, 0, CONFIG_CONSTANT(8)},
    {EGL_ALPHA_SIZE, MATCH_AT_LEAST, 0, CONFIG_FIELD(alpha_bits)},
    {EGL_LUMINANCE_SIZE, MATCH_AT_LEAST, 0, CONFIG_CONSTANT(0)},
    {EGL_ALPHA_MASK_SIZE, MATCH_AT_LEAST, 0, CONFIG_CONSTANT(0)},
    {EGL_DEPTH_SIZE, MATCH_AT_LEAST, 0, CONFIG_FIELD(depth_bits)},
    {EGL_STENCIL_SIZE, MATCH_AT_LEAST, 0, CONFIG_FIELD(stencil_bits)},
    {EGL_SAMPLE_BUFFERS, MATCH_AT_LEAST, 0, CONFIG_FIELD(sample_buffers)},
    {EGL_SAMPLES, MATCH_AT_LEAST, 0, CONFIG_FIELD(samples)},
    {EGL_COLOR_BUFFER_TYPE, MATCH_EXACT, EGL_RGB_BUFFER, CONFIG_CONSTANT(EGL_RGB_BUFFER)},
    {EGL_CONFIG_CAVEAT, MATCH_EXACT, DONT_CARE, CONFIG_CONSTANT(EGL_NONE)},
    {EGL_CONFORMANT, MATCH_MASK, 0, CONFIG_CONSTANT(ALL_APIS)},
    {EGL_RENDERABLE_TYPE, MATCH_MASK, 0, CONFIG_CONSTANT(ALL_APIS)},
    {EGL_SURFACE_TYPE, MATCH_MASK, EGL_WINDOW_BIT, CONFIG_FIELD(surface_types)},
    {EGL_LEVEL, MATCH_EXACT, 0, CONFIG_CONSTANT(0)},
    {EGL_BIND_TO_TEXTURE_RGB, MATCH_EXACT, DONT_CARE, CONFIG_CONSTANT(EGL_FALSE)},
    {EGL_BIND_TO_TEXTURE_RGBA, MATCH_EXACT, DONT_CARE, CONFIG_CONSTANT(EGL_FALSE)},
    {EGL_MIN_SWAP_INTERVAL, MATCH_EXACT, DONT_CARE, CONFIG_CONSTANT(0)},
    {EGL_MAX_SWAP_INTERVAL, MATCH_EXACT, DONT_CARE, CONFIG_CONSTANT(MAX_SWAP_INTERVAL)},
    {EGL_MAX_PBUFFER_WIDTH, MATCH_IGNORED, 0, CONFIG_CONSTANT(MAX_IMAGE_SIZE)},
    {EGL_MAX_PBUFFER_HEIGHT, MATCH_IGNORED, 0, CONFIG_CONSTANT(MAX_IMAGE_SIZE)},
    {EGL_MAX_PBUFFER_PIXELS, MATCH_IGNORED, 0, CONFIG_CONSTANT(MAX_SURFACE_PIXELS)},
    {EGL_NATIVE_RENDERABLE, MATCH_EXACT, DONT_CARE, CONFIG_CONSTANT(EGL_FALSE)},
    {EGL_NATIVE_VISUAL_ID, MATCH_IGNORED, 0, CONFIG_FIELD(visual)},
    {EGL_NATIVE_VISUAL_TYPE, MATCH_EXACT, DONT_CARE, CONFIG_FIELD(visual_type)},
    {EGL_TRANSPARENT_TYPE, MATCH_EXACT, EGL_NONE, CONFIG_CONSTANT(EGL_NONE)},
    {EGL_TRANSPARENT_RED_VALUE, MATCH_IGNORED, 0, CONFIG_CONSTANT(0)},
    {EGL_TRANSPARENT_GREEN_VALUE, MATCH_IGNORED, 0, CONFIG_CONSTANT(0)},
    {EGL_TRANSPARENT_BLUE_VALUE, MATCH_IGNORED, 0, CONFIG_CONSTANT(0)},
    {0},
};

const Config *egl_config(const EglDisplay *display, EGLConfig name)
{
    if (!display)
        return NULL;
    for (int i = 0; i < display->config_count; i++)
        if (name == &display->configs[i])
            return name;
    REFUSE(EGL_BAD_CONFIG, "the display has no such config");
}

static EGLBoolean list_configs(EglDisplay *display, const ConfigWish *wish, EGLConfig *configs, EGLint room,
                               EGLint *count)
{
    REQUIRE(count, EGL_BAD_PARAMETER, "there is no room for the count");
    *count = 0;
    for (int i = 0; i < display->config_count && (!configs || *count < room); i++) {
        if (wish && !config_satisfies(&display->configs[i], wish))
            continue;
        if (configs)
            configs[*count] = &display->configs[i];
        ++*count;
    }
    return EGL_TRUE;
}

EGLBoolean eglGetConfigs(EGLDisplay dpy, EGLConfig *configs, EGLint config_size, EGLint *num_config)
{
    EglDisplay *display = egl_display(__func__, dpy);
    return display && list_configs(display, NULL, configs, config_size, num_config);
}

static bool is_valid_wish(EGLint name, EGLint value)
{
    switch (name) {
    case EGL_LEVEL: return value != DONT_CARE;
    case EGL_BIND_TO_TEXTURE_RGB:
    case EGL_BIND_TO_TEXTURE_RGBA:
    case EGL_NATIVE_RENDERABLE: return value >= DONT_CARE && value <= EGL_TRUE;
    case EGL_COLOR_BUFFER_TYPE: return value == DONT_CARE || value == EGL_RGB_BUFFER || value == EGL_LUMINANCE_BUFFER;
    case EGL_TRANSPARENT_TYPE: return value == DONT_CARE || value == EGL_NONE || value == EGL_TRANSPARENT_RGB;
    case EGL_CONFIG_CAVEAT:
        return value == DONT_CARE || value == EGL_NONE || value == EGL_SLOW_CONFIG ||
               value == EGL_NON_CONFORMANT_CONFIG;
    default: return value >= DONT_CARE;
    }
}

EGLBoolean eglChooseConfig(EGLDisplay dpy, const EGLint *attrib_list, EGLConfig *configs, EGLint config_size,
                           EGLint *num_config)
{
    EglDisplay *display = egl_display(__func__, dpy);
    if (!display)
        return EGL_FALSE;
    ConfigWish wish = config_wish_default(attributes);
    Attributes list = {.narrow = attrib_list};
    for (EGLint name, value; next_attribute(&list, &name, &value);) {
        if (name == EGL_MATCH_NATIVE_PIXMAP) /* pictures are converted to any pixmap's format */
            continue;
        if (name == EGL_RENDERABLE_TYPE && value != DONT_CARE)
            value &= ~EGL_OPENGL_ES_BIT;
        REQUIRE(config_wish_set(&wish, name, value), EGL_BAD_ATTRIBUTE, "unknown config attribute");
        REQUIRE(is_valid_wish(name, value), EGL_BAD_ATTRIBUTE, "a config attribute cannot have that value");
    }
    return list_configs(display, &wish, configs, config_size, num_config);
}

EGLBoolean eglGetConfigAttrib(EGLDisplay dpy, EGLConfig config, EGLint attribute, EGLint *value)
{
    EglDisplay *display = egl_display(__func__, dpy);
    if (!egl_config(display, config))
        return EGL_FALSE;
    REQUIRE(value, EGL_BAD_PARAMETER, "there is no room for the answer");
    if (attribute == EGL_NATIVE_VISUAL_ID)
        handle_release(egl_server(display));
    REQUIRE(config_get(config, attributes, attribute, value), EGL_BAD_ATTRIBUTE, "unknown config attribute");
    return EGL_TRUE;
}
