/* Direct readers for bare geometry: OBJ, PLY and STL files that hold one mesh and no material.
 *
 * Scans and prints, the largest models, are like that, and Assimp takes several times as long over one as drawing it
 * does. These readers decline whatever is unusual or wrong, and Assimp then has its say. */
#pragma once

#include "model.h"

/* Returns false, and leaves the model alone, if the file is for Assimp. Fails if it is cut short. */
bool bare_read(Model *model, const char *path);

/* The bytes of a file, which are followed by a zero. */
typedef struct Cursor {
    const char *at, *end;
} Cursor;

/* Each may leave part of a mesh behind when it declines. */
bool bare_read_obj(Mesh *mesh, Cursor *cursor);
bool bare_read_ply(Mesh *mesh, Cursor *cursor);

bool is_cut_short(const char *path, Cursor file);

/* Outside a comment, one joins two words, and Assimp then misreads the file in silence. `text` begins with "ply". */
bool ply_header_has_no_break_space(const char *text);

/* The size that a binary STL file has, by its header. */
size_t stl_promised_size(Cursor file);

/* Adds a triangle, or a quad split by a diagonal that lies inside it. The positions must be in place. */
void bare_add_face(Mesh *mesh, const uint32_t corners[4], int count);

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static inline bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\r';
}

static inline void skip_blanks(Cursor *cursor)
{
    while (is_blank(*cursor->at))
        cursor->at++;
}

/* A decimal number that a blank or the line's end follows. The common short form skips strtod, which is slow. */
static inline bool take_number(Cursor *cursor, double *out)
{
    static const double tens[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    skip_blanks(cursor);
    const char *start = cursor->at, *at = start + (*start == '-');
    uint64_t whole = 0;
    size_t digits = 0, decimals = 0;
    for (; is_digit(*at); at++, digits++)
        whole = 10 * whole + (uint64_t)(*at - '0');
    if (*at == '.')
        for (at++; is_digit(*at); at++, digits++, decimals++)
            whole = 10 * whole + (uint64_t)(*at - '0');
    if (digits == 0)
        return false;
    if (digits < COUNT(tens) && *at != 'e' && *at != 'E') {
        *out = (double)(int64_t)whole / (*start == '-' ? -tens[decimals] : tens[decimals]);
    } else {
        char *end;
        *out = strtod(start, &end);
        at = end;
    }
    cursor->at = at;
    return is_blank(*at) || *at == '\n' || at == cursor->end;
}
