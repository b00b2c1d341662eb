/* Framebuffer configurations, and how EGL and GLX describe and choose them.
 *
 * Invariant: a list of configs is already in the order that both specifications sort by, whatever was asked for.
 * Colour is always 8 bits a channel and depth 0 or 24, so no request can change that order: choosing only filters. */
#pragma once

#include "base/util.h"

typedef struct Config {
    int id; /* from 1 */
    int color_bits, alpha_bits, depth_bits, stencil_bits;
    int sample_buffers, samples; /* both 0 without multisampling */
    int double_buffered, srgb;
    int translucent; /* whether its windows have a visual with alpha */
    /* Filled in by the window system, in its own terms: */
    int surface_types, visual, visual_type, screen;
} Config;

enum { MAX_CONFIGS = 64 };

typedef enum ConfigVariety {
    VARY_BUFFERING = 1,    /* single-buffered configs too */
    VARY_SRGB = 2,         /* sRGB configs too */
    VARY_TRANSLUCENCY = 4, /* translucent configs too */
} ConfigVariety;

/* Returns how many configs it wrote. */
int configs_list(Config configs[MAX_CONFIGS], unsigned variety);
bool configs_compatible(const Config *a, const Config *b);
/* True of one config: the one for programs that take the default visual rather than choose. */
bool config_suits_most(const Config *config);

typedef enum Match { MATCH_AT_LEAST, MATCH_EXACT, MATCH_MASK, MATCH_ALONE, MATCH_IGNORED } Match;

enum { DONT_CARE = -1, MAX_CONFIG_ATTRIBUTES = 48 };

/* One row of a specification's table of attributes. A table ends with a row named 0. */
typedef struct ConfigAttribute {
    int name;
    Match match; /* MATCH_ALONE: if it is asked for, nothing else counts */
    int wanted_by_default;
    int offset, constant; /* written as CONFIG_FIELD() or CONFIG_CONSTANT() */
} ConfigAttribute;

#define CONFIG_FIELD(field) (int)offsetof(Config, field), 0
#define CONFIG_CONSTANT(value) -1, (value)

/* False if the table has no such attribute. */
bool config_get(const Config *config, const ConfigAttribute *table, int name, int *value);

typedef struct ConfigWish {
    const ConfigAttribute *table;
    int wanted[MAX_CONFIG_ATTRIBUTES];
} ConfigWish;

ConfigWish config_wish_default(const ConfigAttribute *table);
bool config_wish_set(ConfigWish *wish, int name, int value);
bool config_satisfies(const Config *config, const ConfigWish *wish);
