/* GL's names for texel layouts: internal formats, and the format and type pairs of client pixels. */
#pragma once

#include "gl/context.h"
#include "image/compressed.h"

/* Depth and stencil are never interleaved in our memory, so texels lie in up to two planes. */
typedef enum Plane { PLANE_MAIN /* colour or depth */, PLANE_STENCIL, PLANE_COUNT } Plane;

/* What a pixel holds. The bits are those of glClear. */
typedef enum Aspects {
    ASPECT_COLOR = GL_COLOR_BUFFER_BIT,
    ASPECT_DEPTH = GL_DEPTH_BUFFER_BIT,
    ASPECT_STENCIL = GL_STENCIL_BUFFER_BIT,
    ASPECT_DEPTH_STENCIL = ASPECT_DEPTH | ASPECT_STENCIL
} Aspects;

typedef enum FormatFlags {
    FORMAT_DESKTOP = 1,     /* in the core and compatibility profiles */
    FORMAT_LEGACY = 2,      /* in the compatibility profile only */
    FORMAT_ES = 4,          /* ES programs may name it */
    FORMAT_ES_UNSIZED = 8,  /* what ES picks for its base format and first type */
    FORMAT_ES_RENDERS = 16, /* on the desktop, nearly every format does */
} FormatFlags;

typedef struct InternalFormat {
    GLenum name, base;
    Format format; /* of the main plane; none for stencil alone */
    uint8_t flags;
    uint16_t es_types[3]; /* the client types that ES uploads it from (ES 3.0, table 3.2) */
    uint8_t compression;
} InternalFormat;

/* The row for a sized, unsized or generic name, or NULL if the context's API does not have it. */
const InternalFormat *internal_format_find(const Context *ctx, GLenum name);

/* What ES stores for an unsized name and a client type, or NULL. */
const InternalFormat *internal_format_for_es_type(GLenum unsized, GLenum type);

/* The row that describes a surface's image. */
const InternalFormat *internal_format_of_image(const Image *image, Aspects aspect);

/* Whether a name is a base format, which leaves the sizes to us. */
bool internal_format_is_unsized(GLenum name);
bool internal_format_is_generic_compressed(GLenum name);
bool internal_format_renders(const Context *ctx, const InternalFormat *format);

/* The client format that goes with it in ES, as GL_RG_INTEGER for GL_RG8UI. */
GLenum internal_format_client_format(const InternalFormat *format);

/* The formats of GL_COMPRESSED_TEXTURE_FORMATS. Returns their number. */
enum { MAX_COMPRESSED_FORMATS = 24 };
unsigned internal_formats_compressed(const Context *ctx, GLenum names[MAX_COMPRESSED_FORMATS]);

Aspects base_format_aspects(GLenum base);
Format internal_format_plane(const InternalFormat *format, Plane plane); /* no format if it lacks the plane */

/* The first six are in the order of GL's queries of renderbuffers and attachments. */
typedef enum Channel {
    CHANNEL_RED,
    CHANNEL_GREEN,
    CHANNEL_BLUE,
    CHANNEL_ALPHA,
    CHANNEL_DEPTH,
    CHANNEL_STENCIL,
    CHANNEL_LUMINANCE,
    CHANNEL_INTENSITY
} Channel;

/* Both accept NULL, and answer 0 for a channel that is absent. */
GLint internal_format_bits(const InternalFormat *format, Channel channel);
GLenum internal_format_type(const InternalFormat *format, Channel channel);

/* A format and type pair. */
typedef struct ClientFormat {
    Format planes[PLANE_COUNT]; /* both describe the whole pixel; an absent plane has no format */
    Aspects aspects;
    uint8_t bytes;      /* of a pixel */
    uint8_t unit_bytes; /* of the words that it is made of, whose bytes may be swapped */
    bool integer, luminance;
} ClientFormat;

/* Raises an error and returns false unless the API has the pair. */
bool client_format_find(Context *ctx, GLenum format, GLenum type, ClientFormat *found);

/* GL_HALF_FLOAT for GL_HALF_FLOAT_OES. */
static inline GLenum client_type_canonical(GLenum type)
{
    return type == GL_HALF_FLOAT_OES ? GL_HALF_FLOAT : type;
}
