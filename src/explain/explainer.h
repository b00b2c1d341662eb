/* The inside of an Explainer, and what its parts offer each other.
 *
 * Everything here runs within one event: under a lock, in the C locale and our floating-point mode, with arenas that
 * escape to the event's start if memory runs out. */
#pragma once

#include "explain/explain.h"
#include "explain/finding.h"
#include "explain/record.h"

enum { NO_DRAW = -1, UNLIMITED = INT32_MAX };

typedef enum TraceKind { TRACE_NOTHING, TRACE_VERTEX, TRACE_PIXEL } TraceKind;

/* What has been asked for, and how far it has got. The contexts that write to the stream share one. */
typedef struct Inquiry {
    char *path;
    int first_frame, last_frame, frames_left; /* the last counts frames that draw */
    int draw;                                 /* the one that is asked about, or NO_DRAW */
    bool wants_pictures;
    TraceKind trace;
    int traced[2]; /* a vertex and an instance, or x and y */
    atomic_int frames_ended;
    atomic_bool is_finished;
} Inquiry;

typedef struct Report {
    FindingId id;
    Condition condition;
    uint64_t subject;
    const char *record, *text; /* the second is NULL if the listener is not to have it */
} Report;

/* What has happened to an image in this frame. It is not retained, and only its address is used. */
typedef struct ImageHistory {
    const Image *image;
    bool was_cleared, clear_was_masked, was_drawn_to;
    float cleared_depth;
    uint64_t pixels_changed; /* since it was last cleared, by draws that do more than copy */
    int draws_shown, last_draw_shown;
} ImageHistory;

typedef struct Frame {
    Arena arena;
    bool has_begun, has_findings, has_side_effects, has_traced;
    int draw_count;
    uint64_t listed; /* a bit for each finding without a program that the listener has had */
    LIST(Report) held;
    LIST(ImageHistory) images;
    LIST(uint64_t) meshes_seen_outside;
    ImageSlice last_target;      /* retained */
    const Image *phantom_serves; /* the colour image that the phantom depth buffer goes with */
} Frame;

/* The images that stand in for a target's. They are kept from draw to draw. */
typedef struct StandIns {
    Image *color[MAX_COLOR_TARGETS], *depth, *stencil;
} StandIns;

enum { REMEMBERED_LOCATIONS = 64 };

struct Explainer {
    Explainer *next;
    Inquiry *inquiry, own_inquiry;
    FindingListener *listener;
    void *user;
    Renderer *renderer;
    _Atomic uint64_t samples_passed; /* by the take that it last drew */
    Arena arena;                     /* of the current event */
    Frame frame;
    uint32_t frame_serial;
    bool has_had_error, has_had_failure;
    uint64_t work;                              /* of all its takes so far, in units of about one fragment */
    unsigned last_writer[REMEMBERED_LOCATIONS]; /* the program in use when a matrix was last written there */
    StandIns rehearsal, replay;
    Image *probe, *phantom_depth, *white;
    Storage *journal;
};

/* One variation of a draw. */
typedef struct Take {
    DrawState state;
    DrawCall call;
} Take;

/* The primitives that a take makes, in clip space, and how many get past each step. */
typedef struct Outline {
    unsigned corners;      /* of each primitive */
    uint64_t total, count; /* that it makes, and whose positions there was room for */
    const float (*positions)[4];
    uint64_t finite, inside, with_area, unculled;
    Rect box; /* holds every pixel that they may touch */
} Outline;

typedef struct Outcome {
    uint64_t passed;  /* fragments */
    uint64_t changed; /* pixels of colour */
    uint64_t digest;  /* of those changes */
} Outcome;

typedef struct Funnel {
    uint64_t fragments, kept, past_stencil;
    Outcome outcome;
} Funnel;

typedef struct Matrix {
    const GlslUniform *uniform;
    const char *name;
    float values[16]; /* by columns */
} Matrix;

enum { MOST_MATRICES = 8 };

typedef struct Draw {
    Explainer *explainer;
    const DrawFacts *facts;
    const GlslProgram *linked;
    int number;
    Take *take; /* as the program made it */
    Outline outline;
    Funnel funnel;
    uint32_t first_vertex, last_vertex;
    Matrix matrices[MOST_MATRICES]; /* the 4x4 ones that move vertices */
    unsigned matrix_count;
    bool has_cause; /* a finding explains whatever else goes wrong */
} Draw;

#define TEXT(draw, ...) arena_printf(&(draw)->explainer->arena, __VA_ARGS__)
#define COUNTED(count, noun) (unsigned long long)(count), (count) == 1 ? noun : noun "s" /* for "%llu %s" */

/* events.c */
_Noreturn void give_up(Explainer *explainer); /* for lack of memory, or as a shader never ends */
void emit(Explainer *explainer, const char *record);
void emit_problem(Explainer *explainer, const char *message); /* something that could not be examined */

/* frame.c */
ImageHistory *history_of(Explainer *explainer, const Image *image);
void frame_note_target(Explainer *explainer, const Target *target);
void frame_clear(Explainer *explainer, const Target *target, const Clear *clear, bool depth_was_masked);
void frame_end(Explainer *explainer, ImageSlice picture, const char *cause);
void frame_forget(Explainer *explainer);

/* report.c */
void report(Draw *draw, Finding finding);
void report_outside_draw(Explainer *explainer, Finding finding, int draw, const char *call);
void deliver(Explainer *explainer, const Report *report);
void put_place(Record *record, const GlslNote *place);
void put_draw_identity(Record *record, const Draw *draw);

/* rehearse.c */
Take *take_copy(const Draw *draw, const Take *take);
Storage *scratch_storage(Explainer *explainer, size_t size); /* for this event only, and not zeroed */
ImageSlice stand_in(Explainer *explainer, Image **kept, Format format, const Target *target);
Target copy_target(Explainer *explainer, StandIns *kept, const Target *target, Rect area);
void fill_depth(Explainer *explainer, const Target *target, ImageSlice depth, bool far_is_zero);
uint64_t vertex_work(const DrawCall *call);
uint64_t perform(const Draw *draw, const Take *take); /* for real; returns the fragments that passed */
Outcome rehearse(const Draw *draw, const Take *take, Rect area);
ImageSlice picture_after(const Draw *draw);
bool find_difference(const Draw *draw, const Take *take, int pixel[2]); /* between its colours and the draw's */
Take *take_without_tests(const Draw *draw, const Take *take);
Take *take_for_coverage(const Draw *draw, const Take *take);
uint64_t count_fragments(const Draw *draw, const Take *take);
Funnel measure_funnel(const Draw *draw, const Take *take, Rect area);

/* The colours that a take's fragments have, before blending. */
typedef struct Colors {
    uint64_t pixels, with_nan, with_alpha, with_light;
    int first[2], first_nan[2]; /* pixels */
} Colors;

Colors probe_colors(const Draw *draw, const Take *take);

/* outline.c */
enum { CLIP_PLANES = 6 };
extern const char *const clip_plane_names[CLIP_PLANES];
float plane_distance(const RasterState *raster, const float position[4], unsigned plane); /* negative outside */
double triangle_determinant(const float (*corners)[4]); /* positive if counter-clockwise; 0 if it has no area */
bool is_front_facing(const RasterState *raster, double determinant);
void window_position(const RasterState *raster, const float position[4], float device[3], float window[3]);
Outline capture_outline(const Draw *draw, const Take *take);
Outline sample_outline(const Draw *draw, const Take *take); /* of the first few primitives */
bool outlines_agree(const Outline *a, const Outline *b);
Rect primitive_box(const Take *take, const Outline *outline, uint64_t primitive);

/* matrices.c */
extern const float identity_matrix[16];
bool read_matrix(const Draw *draw, const GlslUniform *uniform, Matrix *matrix);
void take_set_matrix(const Draw *draw, Take *take, const GlslUniform *uniform, const float values[16]);
void find_matrices(Draw *draw);
bool is_perspective(const float values[16]);

/* What a projection, alone or times a rigid motion, does. */
typedef struct Lens {
    float zoom[2]; /* along x and y: the cotangent of half the field of view */
    float near, far;
} Lens;

bool lens_of(const float values[16], Lens *lens);

/* journal.c */
typedef struct Entry {
    const GlslNote *note;
    const uint32_t *words;
} Entry;

typedef struct Entries {
    LIST(Entry) list;
    bool is_cut_short;
} Entries;

const GlslProgram *noted_program(const Draw *draw); /* or NULL */
/* The same take, with what is unwritten in one stage made conspicuous. The program must have a noted twin. */
Take *take_with_marks(const Draw *draw, const Take *take, Stage stage);
Entries journal_of_vertex(const Draw *draw, const Take *take, uint32_t vertex, uint32_t instance, bool marks);
/* For these two, the take has one primitive. The first is of the geometry shader. */
Entries journal_of_primitive(const Draw *draw, const Take *take);
Entries journal_of_fragment(const Draw *draw, const Take *take, const int pixel[2], bool marks);
const Entry *first_entry(const Entries *entries, GlslNoteKind kind);

/* text.c */
const char *value_text(Arena *arena, const Entry *entry, unsigned index);
const char *operation_text(Arena *arena, const Entry *entry);
const char *printed_text(Arena *arena, const Entry *entry);

/* trace.c */
void trace_draw(Draw *draw);
/* Moves `take->call.only` on to the next primitive that covers the pixel. False if there is none. */
bool next_primitive_at(const Draw *draw, Take *take, const int pixel[2]);

/* picture.c */
bool picture_is_flat(Explainer *explainer, ImageSlice picture);
void put_picture(Explainer *explainer, Record *record, ImageSlice picture, uint32_t longest_side);
void put_pixel(Explainer *explainer, Record *record, const char *key, ImageSlice slice, const int pixel[2]);

/* draw.c */
void examine_draw(Explainer *explainer, const DrawFacts *facts);

/* The checks, in the order that they run. */
void check_arrays(Draw *draw);
void check_uniforms(Draw *draw);
void check_unwritten(Draw *draw);
void check_matrices(Draw *draw);
void check_geometry(Draw *draw);
void check_textures(Draw *draw);
void check_depth(Draw *draw);
void check_fragments(Draw *draw);

void check_upload(Explainer *explainer, const Upload *upload);

/* "With that, the draw makes N fragments instead of M.", or "" if it makes none. */
const char *trial_text(const Draw *draw, const Take *take);
bool depth_is_reversed(const DrawState *state);
extern const char *const compare_names[];
const char *attribute_name(const Draw *draw, unsigned location);
