/* Configs and visuals as GLX describes and chooses them (GLX 1.4, sections 3.3.3, 3.3.4 and 3.4). */
#include <stdlib.h>

#include "winsys/glx/internal.h"

enum { ALL_DRAWABLES = GLX_WINDOW_BIT | GLX_PIXMAP_BIT | GLX_PBUFFER_BIT };

static const ConfigAttribute attributes[] = {
    {GLX_FBCONFIG_ID, MATCH_ALONE, DONT_CARE, CONFIG_FIELD(id)},
    {GLX_BUFFER_SIZE, MATCH_AT_LEAST, 0, CONFIG_FIELD(color_bits)},
    {GLX_RED_SIZE, MATCH_AT_LEAST, 0, CONFIG_CONSTANT(8)},
    {GLX_GREEN_SIZE, MATCH_AT_LEAST, 0, CONFIG_CONSTANT(8)},
    {GLX_BLUE_SIZE, MATCH_AT_LEAST, 0, CONFIG_CONSTANT(8)},
    {GLX_ALPHA_SIZE, MATCH_AT_LEAST, 0, CONFIG_FIELD(alpha_bits)},
    {GLX_DEPTH_SIZE, MATCH_AT_LEAST, 0, CONFIG_FIELD(depth_bits)},
    {GLX_STENCIL_SIZE, MATCH_AT_LEAST, 0, CONFIG_FIELD(stencil_bits)},
    {GLX_SAMPLE_BUFFERS, MATCH_AT_LEAST, 0, CONFIG_FIELD(sample_buffers)},
    {GLX_SAMPLES, MATCH_AT_LEAST, 0, CONFIG_FIELD(samples)},
    {GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, MATCH_AT_LEAST, False, CONFIG_FIELD(srgb)},
    {GLX_DOUBLEBUFFER, MATCH_EXACT, DONT_CARE, CONFIG_FIELD(double_buffered)},
    {GLX_STEREO, MATCH_EXACT, False, CONFIG_CONSTANT(False)},
    {GLX_LEVEL, MATCH_EXACT, 0, CONFIG_CONSTANT(0)},
    {GLX_AUX_BUFFERS, MATCH_AT_LEAST, 0, CONFIG_CONSTANT(0)},
    {GLX_ACCUM_RED_SIZE, MATCH_AT_LEAST, 0, CONFIG_CONSTANT(ACCUMULATION_BITS)},
    {GLX_ACCUM_GREEN_SIZE, MATCH_AT_LEAST, 0, CONFIG_CONSTANT(ACCUMULATION_BITS)},
    {GLX_ACCUM_BLUE_SIZE, MATCH_AT_LEAST, 0, CONFIG_CONSTANT(ACCUMULATION_BITS)},
    {GLX_ACCUM_ALPHA_SIZE, MATCH_AT_LEAST, 0, CONFIG_CONSTANT(ACCUMULATION_BITS)},
    {GLX_USE_GL, MATCH_IGNORED, 0, CONFIG_CONSTANT(True)},
    {GLX_RGBA, MATCH_IGNORED, 0, CONFIG_CONSTANT(True)},
    {GLX_RENDER_TYPE, MATCH_MASK, GLX_RGBA_BIT, CONFIG_CONSTANT(GLX_RGBA_BIT)},
    {GLX_DRAWABLE_TYPE, MATCH_MASK, GLX_WINDOW_BIT, CONFIG_FIELD(surface_types)},
    {GLX_X_RENDERABLE, MATCH_EXACT, DONT_CARE, CONFIG_CONSTANT(True)},
    {GLX_X_VISUAL_TYPE, MATCH_EXACT, DONT_CARE, CONFIG_CONSTANT(GLX_TRUE_COLOR)},
    {GLX_VISUAL_ID, MATCH_IGNORED, 0, CONFIG_FIELD(visual)},
    {GLX_SCREEN, MATCH_IGNORED, 0, CONFIG_FIELD(screen)},
    {GLX_CONFIG_CAVEAT, MATCH_EXACT, DONT_CARE, CONFIG_CONSTANT(GLX_NONE)},
    {GLX_MAX_PBUFFER_WIDTH, MATCH_IGNORED, 0, CONFIG_CONSTANT(MAX_IMAGE_SIZE)},
    {GLX_MAX_PBUFFER_HEIGHT, MATCH_IGNORED, 0, CONFIG_CONSTANT(MAX_IMAGE_SIZE)},
    {GLX_MAX_PBUFFER_PIXELS, MATCH_IGNORED, 0, CONFIG_CONSTANT(MAX_SURFACE_PIXELS)},
    {GLX_TRANSPARENT_TYPE, MATCH_EXACT, GLX_NONE, CONFIG_CONSTANT(GLX_NONE)},
    {GLX_TRANSPARENT_INDEX_VALUE, MATCH_IGNORED, 0, CONFIG_CONSTANT(0)},
    {GLX_TRANSPARENT_RED_VALUE, MATCH_IGNORED, 0, CONFIG_CONSTANT(0)},
    {GLX_TRANSPARENT_GREEN_VALUE, MATCH_IGNORED, 0, CONFIG_CONSTANT(0)},
    {GLX_TRANSPARENT_BLUE_VALUE, MATCH_IGNORED, 0, CONFIG_CONSTANT(0)},
    {GLX_TRANSPARENT_ALPHA_VALUE, MATCH_IGNORED, 0, CONFIG_CONSTANT(0)},
    {0},
};

static ScreenConfigs *make_configs(const Server *server, int screen)
{
    ScreenConfigs *made = calloc(1, sizeof *made);
    if (!made)
        return NULL;
    Config all[MAX_CONFIGS];
    int count = configs_list(all, VARY_BUFFERING | VARY_SRGB | VARY_TRANSLUCENCY);
    server_assign_visuals(server, screen, all, count, true);
    for (int i = 0; i < count; i++) {
        all[i].surface_types = ALL_DRAWABLES;
        if (all[i].visual)
            made->configs[made->count++] = all[i];
    }
    return made;
}

static ScreenConfigs *screen_configs(Display *display, int screen)
{
    HELD Server *server = server_of_xlib(display);
    if (!server || !server_has_screen(server, screen))
        return NULL;
    if (!server->screen_configs[screen]) {
        ScreenConfigs *none = NULL, *made = make_configs(server, screen);
        if (!atomic_compare_exchange_strong(&server->screen_configs[screen], &none, made))
            free(made);
    }
    return server->screen_configs[screen];
}

/* A server with few visuals has several configs on each. Then a visual means what glXChooseVisual last gave it for. */
const Config *glx_visual_config(Display *display, int screen, VisualID visual)
{
    const ScreenConfigs *all = screen_configs(display, screen);
    const Config *found = NULL;
    for (int i = 0; all && i < all->count; i++) {
        const Config *config = &all->configs[i];
        if ((VisualID)config->visual != visual)
            continue;
        if (config->id == all->chosen_id)
            return config;
        if (!found || config_suits_most(config))
            found = config;
    }
    return found;
}

static GLXFBConfig *list_configs(Display *display, int screen, const ConfigWish *wish, int *count)
{
    ScreenConfigs *all = screen_configs(display, screen);
    GLXFBConfig *list = all ? malloc(MAX_CONFIGS * sizeof *list) : NULL; /* XFree is free */
    *count = 0;
    for (int i = 0; list && i < all->count; i++)
        if (!wish || config_satisfies(&all->configs[i], wish))
            list[(*count)++] = (GLXFBConfig)&all->configs[i];
    if (*count)
        return list;
    free(list);
    return NULL;
}

GLXFBConfig *glXGetFBConfigs(Display *dpy, int screen, int *nelements)
{
    return list_configs(dpy, screen, NULL, nelements);
}

/* Attributes of extensions that we lack are passed over, as programs send them without checking. */
GLXFBConfig *glXChooseFBConfig(Display *dpy, int screen, const int *attribList, int *nitems)
{
    ConfigWish wish = config_wish_default(attributes);
    for (const int *pair = attribList; pair && *pair; pair += 2)
        config_wish_set(&wish, pair[0], pair[1]);
    return list_configs(dpy, screen, &wish, nitems);
}

XVisualInfo *glXGetVisualFromFBConfig(Display *dpy, GLXFBConfig config)
{
    REQUIRE(config, dpy, GLX_ERROR(GLXBadFBConfig), X_GLXGetFBConfigs, 0);
    const Config *ours = (const Config *)config;
    XVisualInfo wanted = {.visualid = ours->visual, .screen = ours->screen};
    int count;
    return x11.XGetVisualInfo(dpy, VisualIDMask | VisualScreenMask, &wanted, &count);
}

XVisualInfo *glXChooseVisual(Display *dpy, int screen, int *attribList)
{
    ConfigWish wish = config_wish_default(attributes);
    config_wish_set(&wish, GLX_DOUBLEBUFFER, False);
    bool rgba = false;
    for (const int *next = attribList; next && *next;) {
        int name = *next++;
        bool stands_alone = name == GLX_USE_GL || name == GLX_RGBA || name == GLX_DOUBLEBUFFER || name == GLX_STEREO;
        config_wish_set(&wish, name, stands_alone ? True : *next++);
        rgba |= name == GLX_RGBA;
    }
    ScreenConfigs *all = rgba ? screen_configs(dpy, screen) : NULL;
    for (int i = 0; all && i < all->count; i++) {
        if (config_satisfies(&all->configs[i], &wish)) {
            all->chosen_id = all->configs[i].id;
            return glXGetVisualFromFBConfig(dpy, (GLXFBConfig)&all->configs[i]);
        }
    }
    return NULL;
}

int glXGetFBConfigAttrib(Display *dpy, GLXFBConfig config, int attribute, int *value)
{
    (void)dpy;
    if (!config)
        return GLX_BAD_VISUAL;
    return config_get((const Config *)config, attributes, attribute, value) ? Success : GLX_BAD_ATTRIBUTE;
}

int glXGetConfig(Display *dpy, XVisualInfo *visual, int attrib, int *value)
{
    const Config *config = glx_visual_config(dpy, visual->screen, visual->visualid);
    if (config)
        return glXGetFBConfigAttrib(dpy, (GLXFBConfig)config, attrib, value);
    if (attrib != GLX_USE_GL)
        return GLX_BAD_VISUAL;
    *value = False;
    return Success;
}
