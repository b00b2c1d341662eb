/* glXUseXFont: a display list for each glyph of an X font, made through GL's ordinary calls. */
#define GL_GLEXT_PROTOTYPES
#include <stdlib.h>

#include "winsys/glx/internal.h"

#define GL(name) ((__typeof__(name) *)gl_proc_address(#name))

/* Has the server draw a glyph, and packs it as glBitmap reads it: from the bottom row, most significant bit first. */
static GLubyte *read_glyph(Display *display, Font font, XChar2b code, const XCharStruct *glyph, int width, int height)
{
    Pixmap pixmap = x11.XCreatePixmap(display, DefaultRootWindow(display), width, height, 1);
    GC pen = x11.XCreateGC(display, pixmap, GCFont | GCForeground, &(XGCValues){.font = font, .foreground = 0});
    x11.XFillRectangle(display, pixmap, pen, 0, 0, width, height);
    x11.XSetForeground(display, pen, 1);
    x11.XDrawString16(display, pixmap, pen, -glyph->lbearing, glyph->ascent, &code, 1);
    XImage *image = x11.XGetImage(display, pixmap, 0, 0, width, height, 1, XYPixmap);
    x11.XFreeGC(display, pen);
    x11.XFreePixmap(display, pixmap);
    if (!image)
        return NULL;

    size_t stride = DIVIDE_UP(width, 8);
    GLubyte *bits = calloc(height, stride);
    for (int y = 0; bits && y < height; y++)
        for (int x = 0; x < width; x++)
            if (XGetPixel(image, x, height - 1 - y))
                bits[y * stride + x / 8] |= 0x80 >> x % 8;
    XDestroyImage(image);
    return bits;
}

static void record_glyph(Display *display, XFontStruct *font, int character, GLuint list)
{
    XChar2b code = {character >> 8, character};
    XCharStruct glyph;
    int unused;
    x11.XTextExtents16(font, &code, 1, &unused, &unused, &unused, &glyph);
    int width = glyph.rbearing - glyph.lbearing, height = glyph.ascent + glyph.descent;
    GLubyte *bits = width > 0 && height > 0 ? read_glyph(display, font->fid, code, &glyph, width, height) : NULL;
    GL(glNewList)(list, GL_COMPILE);
    GL(glBitmap)(bits ? width : 0, bits ? height : 0, -glyph.lbearing, glyph.descent, glyph.width, 0, bits);
    GL(glEndList)();
    free(bits);
}

void glXUseXFont(Font font, int first, int count, int list)
{
    static const GLenum zeroed[] = {GL_UNPACK_LSB_FIRST, GL_UNPACK_ROW_LENGTH, GL_UNPACK_SKIP_ROWS,
                                    GL_UNPACK_SKIP_PIXELS};
    Display *display = glx_current_display();
    XFontStruct *metrics = display ? x11.XQueryFont(display, font) : NULL;
    if (!metrics) {
        if (display)
            glx_fail(display, BadFont, X_GLXUseXFont, font);
        return;
    }
    GL(glPushClientAttrib)(GL_CLIENT_PIXEL_STORE_BIT);
    for (size_t i = 0; i < COUNT(zeroed); i++)
        GL(glPixelStorei)(zeroed[i], 0);
    GL(glPixelStorei)(GL_UNPACK_ALIGNMENT, 1);
    GL(glBindBuffer)(GL_PIXEL_UNPACK_BUFFER, 0);
    for (int i = 0; i < count; i++)
        record_glyph(display, metrics, first + i, list + i);
    GL(glPopClientAttrib)();
    x11.XFreeFontInfo(NULL, metrics, 1);
}
