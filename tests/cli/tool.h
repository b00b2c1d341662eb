/* Runs the tool as a user does: from a shell, in a scratch folder, with the build folder on the PATH.
 *
 * The tool itself refuses any renderer but Clipspace, and `enter_scratch` checks that it does get that one. */
#pragma once

#include "test.h"

#include <stdbool.h>
#include <sys/types.h>

#define FORMAT(index) __attribute__((format(printf, index, (index) + 1)))

/* With this camera, the world from -2 to 2 spans a picture's height. */
#define FACING "--camera 0,0,2 --target 0,0,0 --fov 90 "

/* Group fixtures. $BUILD and $EXAMPLES name those folders. */
int enter_scratch(void **state);
int leave_scratch(void **state);
#define RUN_TOOL_TESTS(tests) cmocka_run_group_tests(tests, enter_scratch, leave_scratch)

void write_text(const char *path, const char *text);
void write_bytes(const char *path, const void *bytes, size_t size);

/* Returns the exit status. What the command printed, on either stream, is then in `printed`. */
int shell(const char *format, ...) FORMAT(1);
extern char printed[];
#define assert_shell(...) (shell(__VA_ARGS__) == 0 ? (void)0 : fail_with_output("success"))
void assert_printed(const char *text);
void fail_with_output(const char *expected);

/* The command runs on while the test does. It replaces its shell, so signals reach it. */
pid_t start(const char *command);
/* Returns the status as a shell gives it: 128 plus the number of a signal. */
int finish(pid_t process);

typedef struct Image {
    int width, height, channels; /* channels as in the file; in memory there are four */
    uint8_t *pixels;             /* top row first */
} Image;

/* Images live until the tests end. */
Image image_create(int width, int height);
Image image_load(const char *path);

/* `clipspace render`, at 64x64 on black unless the arguments say otherwise. `render` also requires silence. */
Image render(const char *format, ...) FORMAT(1);
Image render_with_warnings(const char *format, ...) FORMAT(1);
/* It must fail, say this, and leave the file that it was to write as it was. */
void assert_refused(const char *arguments, const char *message);

/* Colours are 0xRRGGBB. */
uint32_t color_at(Image image, int x, int y);
int alpha_at(Image image, int x, int y);
bool color_is_near(uint32_t color, uint32_t expected, int tolerance);
void assert_color(Image image, int x, int y, uint32_t expected);
/* For lit surfaces: the channels that are 0xff in `hue` are bright, and the others dark. */
void assert_hue(Image image, int x, int y, uint32_t hue);

/* The pixels that are not black. `right` and `bottom` are one past the last. */
typedef struct Coverage {
    int count, left, top, right, bottom;
} Coverage;

Coverage coverage(Image image);
void assert_box(Image image, int left, int top, int right, int bottom);
int count_differences(Image a, Image b, int tolerance);
void assert_same(Image a, Image b);

/* Writes corners.ppm: 8x8, with red and green quarters above blue and white ones. */
void write_corners_picture(void);
