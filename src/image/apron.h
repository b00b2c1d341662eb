/* Each layer of an image has one more column and row than it shows: its apron, a copy of the first column and row.
 * So the four texels that a filter mixes are always two pairs, one row apart, even where the texture repeats.
 *
 * Invariant: whoever writes an image's texels notes it, and whoever filters across an edge has first renewed the
 * apron. A stale one may be read only with a weight of 0. Views of buffers have none, and are never noted. */
#pragma once

#include "image/image.h"

void apron_note_area(ImageSlice slice, uint32_t layers, Rect area);
void apron_note_image(Image *image);
void apron_renew(Image *image);
