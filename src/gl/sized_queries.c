/* The queries that are told the size of the program's memory (GL_ARB_robustness). */
#include "gl/context.h"
#include "gl/texture/pixels.h"

void gl_readn_pixels(Context *ctx, GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                     GLsizei bufSize, void *data)
{
    WITHIN_ROOM(ctx, bufSize, gl_read_pixels(ctx, x, y, width, height, format, type, data));
}

void gl_getn_tex_image(Context *ctx, GLenum target, GLint level, GLenum format, GLenum type, GLsizei bufSize,
                       void *pixels)
{
    WITHIN_ROOM(ctx, bufSize, gl_get_tex_image(ctx, target, level, format, type, pixels));
}

void gl_getn_compressed_tex_image(Context *ctx, GLenum target, GLint lod, GLsizei bufSize, void *pixels)
{
    WITHIN_ROOM(ctx, bufSize, gl_get_compressed_tex_image(ctx, target, lod, pixels));
}
