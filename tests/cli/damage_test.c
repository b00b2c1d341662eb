/* Models and pictures that are cut short, absurd or something else: each gets an error that names it, and no output. */
#include "tool.h"

#include <stdio.h>
#include <sys/stat.h>

#define PLY_TRIANGLE(format, count_type)                                                                               \
    "ply\nformat " format " 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"             \
    "element face 1\nproperty list " count_type " int vertex_indices\nend_header\n"
#define CORNERS "0 0 0\n1 0 0\n0 1 0\n"

/* The whole file must render. It is then cut at several places, of which the last takes `spare` + 1 bytes off. */
static void assert_cuts_are_refused(const char *option, const char *path, long spare, const char *message)
{
    enum { CUTS = 6 };
    struct stat status;
    char arguments[256];
    assert_int_equal(stat(path, &status), 0);
    render("%s %s", option, path);
    snprintf(arguments, sizeof arguments, "%s cut-%s", option, path);
    for (long cut = 1; cut <= CUTS; cut++) {
        assert_shell("head -c %ld %s >cut-%s", (status.st_size - spare - 1) * cut / CUTS, path, path);
        assert_refused(arguments, message);
    }
}

static void models_that_are_cut_short_are_refused(void **state)
{
    (void)state;
    static const char *const texts[][2] = {
        {"direct.ply", PLY_TRIANGLE("ascii", "uchar") CORNERS "3 0 1 2"},
        {"unusual.ply", PLY_TRIANGLE("ascii", "ushort") CORNERS "3 0 1 2"},
        {"ply-by-another-name", PLY_TRIANGLE("ascii", "uchar") CORNERS "3 0 1 2"},
        {"a.off", "OFF\n# a comment\n3 1 0\n" CORNERS "3 0 1 2"},
        {"text.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\n"
                     "endfacet\nendsolid"},
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        write_text(texts[i][0], texts[i][1]);
        assert_cuts_are_refused("", texts[i][0], 0, "cut short");
    }
    static const char big_endian[] = PLY_TRIANGLE("binary_big_endian", "ushort") /* */
        "\0\0\0\0\0\0\0\0\0\0\0\0"
        "\x3f\x80\0\0\0\0\0\0\0\0\0\0"
        "\0\0\0\0\x3f\x80\0\0\0\0\0\0"
        "\0\3\0\0\0\0\0\0\0\1\0\0\0\2";
    write_bytes("big.ply", big_endian, sizeof big_endian - 1);
    assert_cuts_are_refused("", "big.ply", 0, "cut short");

    /* From Debian's assimp-testmodels. */
    assert_shell("cd /usr/share/assimp/models && cp STL/Spider_binary.stl PLY/cube_binary.ply FBX/box.fbx "
                 "Collada/sphere.dae glTF2/BoxTextured-glTF-Binary/BoxTextured.glb \"$OLDPWD\"");
    assert_cuts_are_refused("", "Spider_binary.stl", 0, "cut short");
    assert_cuts_are_refused("", "cube_binary.ply", 0, "cut short");
    assert_cuts_are_refused("", "box.fbx", 1000, "cannot read the model");
    assert_cuts_are_refused("", "sphere.dae", 8, "cannot read the model");
    assert_cuts_are_refused("", "BoxTextured.glb", 8, "cannot read the model");
}

static void absurd_models_are_refused(void **state)
{
    (void)state;
    static const char *const models[][3] = {
        {"empty.obj", "", "empty.obj"},
        {"words.obj", "This is a letter, and not a model.\n", "words.obj"},
        {"index.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "index.obj"},
        {"short.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2", "cut short"},
        {"nowhere.obj", "v nan 0 0\nv nan 0 0\nv 0 inf 0\nf 1 2 3\n", "holds nothing to draw"},
        {"index.ply", PLY_TRIANGLE("ascii", "uchar") CORNERS "3 0 1 70000\n", "a vertex that does not exist"},
        {"corners.ply", PLY_TRIANGLE("ascii", "uint") CORNERS "4000000000 0 1 2\n", "cut short"},
        {"many.ply", "ply\nformat binary_big_endian 1.0\nelement vertex 400000000\nproperty float x\nend_header\nabcd",
         "cut short"},
        {"pasted.ply", PLY_TRIANGLE("ascii", "uchar\xc2\xa0") CORNERS "3 0 1 2\n", "no-break space"},
        {"latin.ply", PLY_TRIANGLE("ascii\xa0", "uchar") CORNERS "3 0 1 2\n", "no-break space"},
        {"many.off", "OFF\n300000000 300000000 0\n0 0 0\n", "cut short"},
        {"short.gltf", "{\"asset\": {\"version\": \"2.0\"}, \"meshes\": [", "short.gltf"},
        {"notes.txt", "hello", "notes.txt"},
    };
    for (size_t i = 0; i < sizeof models / sizeof models[0]; i++) {
        write_text(models[i][0], models[i][1]);
        assert_refused(models[i][0], models[i][2]);
    }
    assert_refused("absent.obj", "cannot read the model 'absent.obj': No such file");
    assert_refused(".", "Is a directory");
    assert_refused("/dev/zero", "it is not a file");
    assert_int_equal(shell("echo usemtl a | clipspace render /dev/stdin -o out.png"), 1);
    assert_printed("from a pipe");
}

static void pictures_that_are_cut_short_are_refused(void **state)
{
    (void)state;
    /* Some formats end in bytes that hold no pixel. */
    static const struct {
        const char *path;
        long spare;
    } kinds[] = {{"a.png", 16}, {"a.png", 7}, {"a.jpg", 2}, {"a.bmp", 0}, {"a.tga", 26}, {"a.gif", 4}, {"a.ppm", 0}};
    assert_shell("printf '#?RADIANCE\\nFORMAT=32-bit_rle_rgbe\\n\\n-Y 16 +X 16\\n' >a.hdr && for row in $(seq 16); do "
                 "printf '\\2\\2\\0\\20\\220a\\220b\\220c\\220\\200'; done >>a.hdr");
    assert_cuts_are_refused("cube --texture", "a.hdr", 0, "it is not a whole");
    for (int side = 4; side <= 64; side *= 16) {
        assert_shell("ffmpeg -v error -y -f lavfi -i rgbtestsrc=size=%dx%d:d=0.04 a.png a.jpg a.bmp a.tga a.gif a.ppm",
                     side, side);
        for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
            assert_cuts_are_refused("cube --texture", kinds[i].path, kinds[i].spare, "it is not a whole");
    }
}

static void absurd_pictures_are_refused(void **state)
{
    (void)state;
    static const char *const pictures[][2] = {
        {"P6 1000000 100 255 ", "more than 32768 pixels"},
        {"P6 16000 16000 255 ", "it is not a whole"},
        {"P6 0 0 255 ", "it is not a whole"},
        {"", "it is not a whole"},
    };
    for (size_t i = 0; i < sizeof pictures / sizeof *pictures; i++) {
        write_text("absurd.ppm", pictures[i][0]);
        assert_refused("cube --texture absurd.ppm", pictures[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(models_that_are_cut_short_are_refused),
        cmocka_unit_test(absurd_models_are_refused),
        cmocka_unit_test(pictures_that_are_cut_short_are_refused),
        cmocka_unit_test(absurd_pictures_are_refused),
    };
    return RUN_TOOL_TESTS(tests);
}
