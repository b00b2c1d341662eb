/* The HTML report: page.html, with the report put in as JSON. Its script makes text nodes of that, never markup. */
#include "findings.h"
#include "picture.h"

__asm__(".pushsection .rodata\n"
        "page_template: .incbin \"" PAGE_FILE "\"\n"
        ".byte 0\n"
        ".popsection");
extern const char page_template[] __attribute__((visibility("hidden")));

static void write_base64(FILE *out, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=', out);
    }
}

static int hex_digit(char digit)
{
    return digit - (digit >= 'a' ? 'a' - 10 : '0');
}

/* Replaces a record's picture by the address of a PNG, which holds the picture itself. */
static void embed_picture(cJSON *record)
{
    const cJSON *given = FIELD(record, "picture");
    Picture picture = {(int)number_of(given, "width"), (int)number_of(given, "height"), NULL};
    const char *hex = text_of(given, "rgb");
    size_t count = strlen(hex) / 6, png_size, size;
    if (!count || picture.width < 1 || count != (size_t)picture.width * (size_t)picture.height)
        return;
    picture.pixels = allocate(count, 4);
    for (size_t i = 0; i < 3 * count; i++)
        picture.pixels[i / 3 * 4 + i % 3] = (uint8_t)(16 * hex_digit(hex[2 * i]) + hex_digit(hex[2 * i + 1]));
    char *png = picture_encode_png(&picture, false, &png_size), *address;
    FILE *out = text_open(&address, &size);
    fputs("data:image/png;base64,", out);
    write_base64(out, (uint8_t *)png, png_size);
    fclose(out);
    cJSON_ReplaceItemInObject(record, "picture", cJSON_CreateString(address));
    free(address);
    free(png);
    free(picture.pixels);
}

static const char *subject_of(const Options *options)
{
    const char *subject = options->program ? options->program[0] : options->model;
    for (int stage = 0; !subject && stage < STAGE_COUNT; stage++)
        subject = options->shaders[stage];
    return subject ? basename(subject) : "";
}

void page_write(const Inquiry *inquiry, cJSON *report)
{
    static const char mark[] = "REPORT_GOES_HERE";
    FOR_EACH (frame, FIELD(report, "frames"))
        embed_picture(frame);
    FOR_EACH (draw, FIELD(report, "draws"))
        embed_picture(draw);
    cJSON_AddStringToObject(report, "subject", subject_of(inquiry->options));

    char *json = cJSON_PrintUnformatted(report), *page;
    if (!json)
        fail("out of memory");
    size_t size;
    FILE *out = text_open(&page, &size);
    const char *middle = strstr(page_template, mark);
    fwrite(page_template, 1, (size_t)(middle - page_template), out);
    for (const char *next = json; *next; next++) { /* nothing in it can end its element */
        if (*next == '<')
            fputs("\\u003c", out);
        else
            fputc(*next, out);
    }
    fputs(middle + strlen(mark), out);
    fclose(out);
    write_whole_file(inquiry->options->html, page);
    free(page);
    free(json);
}
