#include "tool.h"

#include <signal.h>
#include <spawn.h>
#include <stb_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_COMMAND = 4096, MOST_IMAGES = 4096 };

char printed[1 << 16];
static char scratch[] = "/tmp/clipspace-test-XXXXXX";
static uint8_t *images[MOST_IMAGES];
static size_t image_count;

#define FORMAT_INTO(buffer, format)                                                                                    \
    do {                                                                                                               \
        va_list list;                                                                                                  \
        va_start(list, format);                                                                                        \
        vsnprintf(buffer, sizeof(buffer), format, list);                                                               \
        va_end(list);                                                                                                  \
    } while (0)

int enter_scratch(void **state)
{
    (void)state;
    char *path;
    assert_non_null(mkdtemp(scratch));
    assert_int_equal(chdir(scratch), 0);
    assert_true(asprintf(&path, "%s:%s", BUILD, getenv("PATH")) > 0);
    setenv("PATH", path, true);
    free(path);
    setenv("BUILD", BUILD, true);
    setenv("EXAMPLES", SOURCE "/examples", true);
    unsetenv("DISPLAY");
    unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");
    assert_shell("clipspace info");
    assert_printed("Renderer:   Clipspace");
    return 0;
}

int leave_scratch(void **state)
{
    (void)state;
    while (image_count)
        free(images[--image_count]);
    return shell("rm -r %s", scratch);
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

static int shell_status(int status)
{
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int shell(const char *format, ...)
{
    char command[LONGEST_COMMAND], merged[LONGEST_COMMAND + 16];
    FORMAT_INTO(command, format);
    snprintf(merged, sizeof merged, "exec 2>&1; %s", command);
    FILE *pipe = popen(merged, "r");
    assert_non_null(pipe);
    printed[fread(printed, 1, sizeof printed - 1, pipe)] = 0;
    return shell_status(pclose(pipe));
}

void fail_with_output(const char *expected)
{
    fail_msg("expected %s, and the command printed:\n%s", expected, printed);
}

void assert_printed(const char *text)
{
    if (!strstr(printed, text))
        fail_with_output(text);
}

pid_t start(const char *command)
{
    char replacing[LONGEST_COMMAND];
    snprintf(replacing, sizeof replacing, "exec %s", command);
    signal(SIGINT, SIG_DFL); /* a background job inherits it as ignored */
    pid_t process = 0;
    assert_int_equal(posix_spawnp(&process, "sh", NULL, NULL, (char *[]){"sh", "-c", replacing, NULL}, environ), 0);
    return process;
}

int finish(pid_t process)
{
    int status = 0;
    assert_int_equal(waitpid(process, &status, 0), process);
    return shell_status(status);
}

static Image keep(Image image)
{
    assert_non_null(image.pixels);
    assert_true(image_count < MOST_IMAGES);
    images[image_count++] = image.pixels;
    return image;
}

Image image_create(int width, int height)
{
    return keep((Image){width, height, 3, calloc((size_t)width * (size_t)height, 4)});
}

Image image_load(const char *path)
{
    Image image;
    image.pixels = stbi_load(path, &image.width, &image.height, &image.channels, 4);
    return keep(image);
}

#define RENDER "clipspace render --size 64x64 --background black -o out.png "

Image render_with_warnings(const char *format, ...)
{
    char arguments[LONGEST_COMMAND];
    FORMAT_INTO(arguments, format);
    assert_shell(RENDER "%s", arguments);
    return image_load("out.png");
}

Image render(const char *format, ...)
{
    char arguments[LONGEST_COMMAND];
    FORMAT_INTO(arguments, format);
    Image image = render_with_warnings("%s", arguments);
    if (*printed)
        fail_with_output("silence");
    return image;
}

void assert_refused(const char *arguments, const char *message)
{
    write_text("out.png", "precious");
    int status = shell(RENDER "%s", arguments);
    assert_printed(message);
    assert_in_range(status, 1, 2);
    assert_shell("test \"$(cat out.png)\" = precious && ! ls -A | grep '^.clipspace'");
}

static const uint8_t *pixel_at(Image image, int x, int y)
{
    assert_in_range(x, 0, image.width - 1);
    assert_in_range(y, 0, image.height - 1);
    return image.pixels + 4 * ((size_t)y * (size_t)image.width + (size_t)x);
}

uint32_t color_at(Image image, int x, int y)
{
    const uint8_t *pixel = pixel_at(image, x, y);
    return (uint32_t)(pixel[0] << 16 | pixel[1] << 8 | pixel[2]);
}

int alpha_at(Image image, int x, int y)
{
    return pixel_at(image, x, y)[3];
}

bool color_is_near(uint32_t color, uint32_t expected, int tolerance)
{
    for (int shift = 0; shift < 24; shift += 8)
        if (abs((int)(color >> shift & 0xff) - (int)(expected >> shift & 0xff)) > tolerance)
            return false;
    return true;
}

void assert_color(Image image, int x, int y, uint32_t expected)
{
    if (!color_is_near(color_at(image, x, y), expected, 2))
        fail_msg("pixel %d,%d is %06x, not %06x", x, y, color_at(image, x, y), expected);
}

void assert_hue(Image image, int x, int y, uint32_t hue)
{
    uint32_t color = color_at(image, x, y);
    for (int shift = 0; shift < 24; shift += 8)
        if (((color >> shift & 0xff) > 0x50) != ((hue >> shift & 0xff) != 0))
            fail_msg("pixel %d,%d is %06x, which is no shade of %06x", x, y, color, hue);
}

Coverage coverage(Image image)
{
    Coverage found = {.left = image.width, .top = image.height};
    for (int y = 0; y < image.height; y++) {
        for (int x = 0; x < image.width; x++) {
            if (!color_at(image, x, y))
                continue;
            found.count++;
            found.left = x < found.left ? x : found.left;
            found.top = y < found.top ? y : found.top;
            found.right = x >= found.right ? x + 1 : found.right;
            found.bottom = y + 1;
        }
    }
    return found;
}

void assert_box(Image image, int left, int top, int right, int bottom)
{
    Coverage box = coverage(image);
    if (abs(box.left - left) > 1 || abs(box.top - top) > 1 || abs(box.right - right) > 1 ||
        abs(box.bottom - bottom) > 1)
        fail_msg("the drawing spans %d,%d to %d,%d, not %d,%d to %d,%d", box.left, box.top, box.right, box.bottom, left,
                 top, right, bottom);
}

int count_differences(Image a, Image b, int tolerance)
{
    assert_int_equal(a.width, b.width);
    assert_int_equal(a.height, b.height);
    int count = 0;
    for (int y = 0; y < a.height; y++)
        for (int x = 0; x < a.width; x++)
            count += !color_is_near(color_at(a, x, y), color_at(b, x, y), tolerance);
    return count;
}

void assert_same(Image a, Image b)
{
    assert_true(coverage(a).count > 0);
    assert_int_equal(count_differences(a, b, 0), 0);
}

void write_corners_picture(void)
{
    static const uint8_t quarters[2][2][3] = {{{255, 0, 0}, {0, 255, 0}}, {{0, 0, 255}, {255, 255, 255}}};
    FILE *file = fopen("corners.ppm", "wb");
    assert_non_null(file);
    fputs("P6 8 8 255\n", file);
    for (int i = 0; i < 64; i++)
        fwrite(quarters[i / 32][i % 8 / 4], 1, 3, file);
    assert_int_equal(fclose(file), 0);
}
