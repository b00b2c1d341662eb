/* stb_easy_font builds each letter from rectangles. They are set on a grid, so that a caret stays under its column. */
#include "banner.h"

#include <stb_easy_font.h>

enum { SCALE = 2, MARGIN = 4, CELL_WIDTH = 6, CELL_HEIGHT = 12, MOST_RECTANGLES = 32 };

typedef struct Corner {
    float x, y, z;
    uint8_t color[4];
} Corner;

static const char vertex_text[] = "#version 330 core\n"
                                  "layout(location = 0) in vec2 place;\n"
                                  "uniform vec2 size;\n"
                                  "void main() { gl_Position = vec4((2.0 * place / size - 1.0) * vec2(1, -1), 0, 1); }";
static const char fragment_text[] = "#version 330 core\n"
                                    "out vec4 pixel;\n"
                                    "void main() { pixel = vec4(1); }";

static void attach_shader(GLuint program, GLenum kind, const char *text)
{
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 1, &text, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void set_up(Banner *banner)
{
    banner->program = glCreateProgram();
    attach_shader(banner->program, GL_VERTEX_SHADER, vertex_text);
    attach_shader(banner->program, GL_FRAGMENT_SHADER, fragment_text);
    glLinkProgram(banner->program);
    glGenVertexArrays(1, &banner->vertex_array);
    glGenBuffers(1, &banner->buffer);
    glBindVertexArray(banner->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, banner->buffer);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(Corner), NULL);
}

typedef struct Page {
    Corner *corners;
    size_t count;
    int rows;
} Page;

static void add_letter(Page *page, char letter, int column)
{
    static const int two_triangles[] = {0, 1, 2, 0, 2, 3};
    char text[] = {(char)(letter >= ' ' && letter <= '~' ? letter : '?'), 0};
    Corner rectangles[MOST_RECTANGLES][4];
    int x = MARGIN + column * CELL_WIDTH + (CELL_WIDTH - stb_easy_font_width(text)) / 2;
    int y = MARGIN + page->rows * CELL_HEIGHT;
    int count = stb_easy_font_print((float)x, (float)y, text, NULL, rectangles, sizeof rectangles);
    for (int i = 0; i < count; i++)
        for (size_t j = 0; j < COUNT(two_triangles); j++)
            *APPEND(page->corners, page->count) = rectangles[i][two_triangles[j]];
}

static Page lay_out(const char *text, int columns, int most_rows)
{
    Page page = {0};
    for (int column = 0; *text && page.rows < most_rows; text++) {
        if (*text != '\n' && (*text & 0xc0) != 0x80) /* one letter for each UTF-8 character */
            add_letter(&page, (char)(*text == '\t' ? ' ' : *text), column++);
        if (*text == '\n' || !text[1] || (column >= columns && text[1] != '\n')) {
            column = 0;
            page.rows++;
        }
    }
    return page;
}

void banner_draw(Banner *banner, const char *text, int width, int height)
{
    if (!banner->program)
        set_up(banner);
    Page page = lay_out(text, (width / SCALE - 2 * MARGIN) / CELL_WIDTH, 1 + height / SCALE / CELL_HEIGHT / 3);
    int band = SCALE * (page.rows * CELL_HEIGHT + MARGIN);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, height - band, width, band);
    glClearColor(0.5F, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);

    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glDisable(GL_BLEND);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    glUseProgram(banner->program);
    glUniform2f(glGetUniformLocation(banner->program, "size"), (float)width / SCALE, (float)height / SCALE);
    glBindVertexArray(banner->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, banner->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(page.count * sizeof(Corner)), page.corners, GL_STREAM_DRAW);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)page.count);
    free(page.corners);
}
