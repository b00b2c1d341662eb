/* The queries that are told the size of the program's memory (GL_ARB_robustness).
 *
 * Each is the plain query with a limit, which client_bytes_locate() checks before anything is written. */
#include "gl/legacy/legacy.h"

#define WITHIN(ctx, size, query) ((ctx)->pixel_store.room = &(size), (query), (void)((ctx)->pixel_store.room = NULL))

void gl_readn_pixels(Context *ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                     GLsizei bufSize, void *data)
{
    WITHIN(ctx, bufSize, gl_read_pixels(ctx, x, y, width, height, format, type, data));
}

void gl_getn_tex_image(Context *ctx, GLenum target, GLint level, GLenum format, GLenum type, GLsizei bufSize,
                       void *pixels)
{
    WITHIN(ctx, bufSize, gl_get_tex_image(ctx, target, level, format, type, pixels));
}

void gl_getn_compressed_tex_image(Context *ctx, GLenum target, GLint lod, GLsizei bufSize, void *pixels)
{
    WITHIN(ctx, bufSize, gl_get_compressed_tex_image(ctx, target, lod, pixels));
}

void gl_getn_polygon_stipple(Context *ctx, GLsizei bufSize, GLubyte *pattern)
{
    WITHIN(ctx, bufSize, gl_get_polygon_stipple(ctx, pattern));
}

void pixel_map_get_within(Context *ctx, GLenum map, GLenum type, GLsizei room, void *values)
{
    WITHIN(ctx, room, pixel_map_get(ctx, map, type, values));
}
