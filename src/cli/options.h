/* The command line. Every command reads one table of options, and says which groups of it apply. */
#pragma once

#include "support.h"

typedef enum OptionGroup {
    GROUP_SHADERS = 1 << 0,
    GROUP_CAMERA = 1 << 1,
    GROUP_DRAWING = 1 << 2,
    GROUP_TIME = 1 << 3,
    GROUP_OUTPUT = 1 << 4,
    GROUP_DRIVER = 1 << 5,
    GROUP_PROGRAM = 1 << 6,
    GROUP_MOMENT = 1 << 7,
    GROUP_JSON = 1 << 8,
    GROUP_FINDINGS = 1 << 9,
    GROUP_TRACE = 1 << 10,
    /* All that describes a scene: a command that takes these also takes a model. */
    GROUPS_OF_A_SCENE = GROUP_SHADERS | GROUP_CAMERA | GROUP_DRAWING | GROUP_TIME | GROUP_DRIVER,
} OptionGroup;

typedef enum Stage { STAGE_VERTEX, STAGE_GEOMETRY, STAGE_FRAGMENT, STAGE_COUNT } Stage;
extern const char *const stage_names[STAGE_COUNT];

/* These follow the order of their option's choices. */
typedef enum Driver { DRIVER_CLIPSPACE, DRIVER_SYSTEM } Driver;
typedef enum Cull { CULL_NONE, CULL_BACK, CULL_FRONT } Cull;
typedef enum Winding { WINDING_CCW, WINDING_CW } Winding;
typedef enum Up { UP_Y, UP_Z } Up;

/* One NAME=VALUE. A texture may have an empty name. */
typedef struct Setting {
    char *name;
    const char *text;
    double *numbers;
    size_t count; /* 0 if the value is not a list of numbers */
} Setting;

typedef struct Settings {
    Setting *items;
    size_t count;
} Settings;

typedef struct Vector {
    bool given;
    float values[3];
} Vector;

typedef struct Range {
    bool given;
    int first, last;
} Range;

enum { NOT_GIVEN = -1 };

typedef struct Options {
    const char *model;
    char **program; /* a program and its arguments, null-terminated */

    const char *shaders[STAGE_COUNT];
    Settings uniforms, textures, attributes;

    Vector camera, target, orbit;
    double fov, zoom;
    Up up;

    int size[2], samples, subdivisions;
    float background[4];
    Cull cull;
    Winding winding;
    bool wireframe, points, blend;
    double point_size;

    double time, time_scale, fps, turn_time;
    bool turntable;

    const char *output;
    Range frames;
    bool timings, explain;

    Range examined;
    int draw, vertex, instance, pixel[2]; /* NOT_GIVEN if they were not */
    const char *json, *html;
    bool stop, fail_on_findings;

    Driver driver;
    const char *gl_version;
} Options;

typedef struct Command {
    const char *name, *arguments, *summary, *details;
    unsigned groups;
    int (*run)(const Options *options);
} Command;

/* Ends the process after a mistake or --help. `arguments` are those after the command's name. */
Options options_parse(const Command *command, char **arguments);
void options_free(Options *options);

/* Whether a file's option, which may be null, is "-". */
bool is_standard_output(const char *path);

/* The last setting of that name, or null. */
const Setting *settings_find(const Settings *settings, const char *name);
