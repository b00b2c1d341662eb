/* Model files: scenes, materials, normals, and the direct readers against Assimp. */
#include "tool.h"

#include <stdio.h>

#define SQUARE "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n"
#define SQUARE_UV "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
#define PLY_POSITIONS "property float x\nproperty float y\nproperty float z\n"
#define PLY_COLORS "property uchar red\nproperty uchar green\nproperty uchar blue\n"
#define PLY_CORNERS "property list uchar int vertex_indices\n"

static void write_normal_shader(void)
{
    write_text("normal.frag", "varying vec3 vNormal; void main() { gl_FragColor = vec4(0.5 + 0.5 * vNormal, 1.0); }");
}

/* The same square as SQUARE, used by each node. `materials` are those of meshes 0 and 1. */
static void write_gltf(const char *nodes, const char *materials)
{
    static const float strip[] = {-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0};
    write_bytes("square.bin", strip, sizeof strip);
    write_corners_picture();
    assert_shell("ffmpeg -v error -y -i corners.ppm corners.png && base64 -w0 corners.png");
    FILE *file = fopen("scene.gltf", "w");
    fprintf(file,
            "{'asset':{'version':'2.0'},'scene':0,'scenes':[{'nodes':[0]}],'nodes':[%s],'materials':[%s],"
            "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'mode':5,'material':0}]},"
            "{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'mode':5,'material':1}]}],"
            "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3'},"
            "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':4,'type':'VEC2'}],"
            "'bufferViews':[{'buffer':0,'byteLength':80}],'buffers':[{'uri':'square.bin','byteLength':80}],"
            "'textures':[{'source':0}],'images':[{'uri':'data:image/png;base64,%s'}]}",
            nodes, materials, printed);
    fclose(file);
    assert_shell("sed -i \"s/'/\\\"/g\" scene.gltf");
}

static void coordinates_reach_the_shader_unchanged(void **state)
{
    (void)state;
    write_text("far.obj", "v 100 200 7\nv 100.5 200 7\nv 100.5 201 7\nv 100 201 7\nf 1 2 3 4\n");
    write_text("a.vert", "void main() { gl_Position = vec4(position - vec3(100, 200, 7), 1.0); }");
    assert_box(render("far.obj a.vert"), 32, 0, 48, 32);
    assert_box(render("far.obj"), 19, 7, 45, 57);
}

static void any_scale_is_framed_alike(void **state)
{
    (void)state;
    Image usual = render("\"$EXAMPLES/models/rocket.obj\"");
    for (int power = -9; power <= 9; power += 18) {
        assert_shell("cp \"$EXAMPLES\"/models/* . && sed -Ei '/^v /s/ ([^ ]+)/ \\1e%d/g' rocket.obj", power);
        assert_in_range(count_differences(usual, render("rocket.obj"), 8), 0, 8);
    }
}

static void nodes_place_their_meshes(void **state)
{
    (void)state;
    write_gltf("{'scale':[0.5,0.5,0.5],'children':[1,2,3]},{'mesh':0,'translation':[-2,2,0]},"
               "{'mesh':0,'translation':[2,2,0],'scale':[-1,1,1]},{'mesh':1,'translation':[0,-2,0],'scale':[2,2,2]}",
               "{'pbrMetallicRoughness':{'baseColorFactor':[1,1,0,1]}},"
               "{'pbrMetallicRoughness':{'baseColorTexture':{'index':0}}}");
    Image image = render("scene.gltf --cull back " FACING);
    assert_box(image, 8, 8, 56, 64);
    assert_hue(image, 16, 16, 0xffff00);
    assert_hue(image, 48, 16, 0xffff00);
    assert_color(image, 32, 16, 0);
    assert_hue(image, 24, 40, 0xff0000);
    assert_hue(image, 40, 40, 0x00ff00);
    assert_hue(image, 24, 56, 0x0000ff);
}

static void alpha_blends_or_cuts_out(void **state)
{
    (void)state;
    const char *front_first = "{'children':[1,2]},{'mesh':0,'translation':[0,0,0.1]},{'mesh':1}";
#define GREEN_BEHIND ",{'pbrMetallicRoughness':{'baseColorFactor':[0,1,0,1]}}"
    write_gltf(front_first,
               "{'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[1,0,0,0.5]}}" GREEN_BEHIND);
    assert_hue(render("scene.gltf " FACING), 32, 32, 0xffff00);
    write_gltf(front_first, "{'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorFactor':[1,0,0,0.4]}}" GREEN_BEHIND);
    assert_hue(render("scene.gltf " FACING), 32, 32, 0x00ff00);
    write_gltf(front_first, "{'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,0.4]}}" GREEN_BEHIND);
    assert_hue(render("scene.gltf " FACING), 32, 32, 0xff0000);
}

static void textures_are_found_beside_the_model(void **state)
{
    (void)state;
    write_corners_picture();
    assert_shell("mkdir -p 'my models' && cp corners.ppm 'my models/'");
    write_text("my models/a.obj", "mtllib a.mtl\nusemtl skin\n" SQUARE SQUARE_UV "f 1/1 2/2 3/3 4/4\n");
    write_text("my models/a.mtl", "\xef\xbb\xbfnewmtl skin\r\nKd 0 0 0\r\nmap_Kd C:\\Art\\CORNERS.PPM\r\n");
    assert_hue(render("'my models/a.obj' " FACING), 24, 24, 0xff0000);
    write_text("a.frag",
               "varying vec2 vUv; uniform sampler2D any; void main() { gl_FragColor = texture2D(any, vUv); }");
    assert_color(render("'my models/a.obj' a.frag " FACING), 40, 24, 0x00ff00);

    assert_shell("rm 'my models/corners.ppm'");
    render_with_warnings("'my models/a.obj'");
    assert_printed("cannot read the model's texture 'C:\\Art\\CORNERS.PPM'");

    write_text("bare.obj", SQUARE "f 1 2 3 4\n");
    assert_hue(render("bare.obj --texture corners.ppm " FACING), 24, 40, 0x0000ff);
}

static void point_clouds_keep_their_colours(void **state)
{
    (void)state;
    write_text("cloud.ply", "ply\nformat ascii 1.0\nelement vertex 3\n" PLY_POSITIONS PLY_COLORS
                            "end_header\n-1 1 0 255 102 0\n1 -1 0 0 51 255\nnan nan nan 0 0 0\n");
    Image image = render("cloud.ply --samples 1 " FACING);
    assert_int_equal(coverage(image).count, 2 * 4);
    assert_color(image, 16, 16, 0xff6600);
    assert_color(image, 48, 48, 0x0033ff);
    write_text("cloud.obj", "v -1 1 0 1 0.4 0\nv 1 -1 0 0 0.2 1\n");
    assert_same(image, render("cloud.obj --samples 1 " FACING));
}

static void made_normals_are_smooth_but_keep_creases(void **state)
{
    (void)state;
    write_normal_shader();
    /* Two slopes meet at x = 0, and share no vertex. */
    const char *roof = "printf 'v -1 -1 %1$s\\nv 0 -1 0\\nv 0 1 0\\nv -1 1 %1$s\\n"
                       "v 0 -1 0\\nv 1 -1 %1$s\\nv 1 1 %1$s\\nv 0 1 0\\nf 1 2 3 4\\nf 5 6 7 8\\n' >roof.obj";
    assert_shell(roof, "-0.2");
    Image gentle = render("roof.obj normal.frag " FACING);
    assert_true(color_is_near(color_at(gentle, 31, 32), color_at(gentle, 32, 32), 3));
    assert_true(color_at(gentle, 20, 32) >> 16 < 0x70);
    assert_shell(roof, "-1");
    Image sharp = render("roof.obj normal.frag " FACING);
    assert_color(sharp, 31, 32, 0x2580da);
    assert_color(sharp, 32, 32, 0xda80da);
}

/* The direct readers go by the extension, so under another name the same bytes reach Assimp. */
static void assert_readers_agree(const char *path)
{
    write_text("all.frag", "varying vec3 vNormal; varying vec2 vUv; varying vec4 vColor;\n"
                           "void main() { gl_FragColor = vec4(0.4 + 0.2 * (vNormal + vUv.xyx + vColor.rgb), 1.0); }");
    assert_shell("cp %s for-assimp", path);
    Image direct = render("%s all.frag --cull back", path);
    assert_true(coverage(direct).count > 100);
    assert_int_equal(count_differences(direct, render("for-assimp all.frag --cull back"), 1), 0);
}

static void the_direct_readers_agree_with_assimp(void **state)
{
    (void)state;
    write_text("a.obj", "# a dart, concave at its second corner\no dart\nv -1 -1 0 1 0 0\nv 0 -.25e0 0.0 0 1 0\n"
                        "v 1.00000000000000001 -1 0 0 0 1\nv\t0 1 0.1 1 1 0\nv 9 9 9 0 0 0\n" SQUARE_UV
                        "vn 0 0 1\nvn 0 1 0\ns off\nf 1/1/1 2/2/2 3/3/1 -2/-1/-1\nf 1/2/2 3/1/2 2/2/2");
    assert_readers_agree("a.obj");

    write_text("a.ply", "ply\nformat ascii 1.0\ncomment x\nelement vertex 4\n" PLY_POSITIONS
                        "property float s\nproperty float t\nproperty float confidence\n" PLY_COLORS
                        "element face 1\n" PLY_CORNERS "end_header\n"
                        "0 0 0 0 0 1 255 0 0\n1 0 0 1 0 1 0 255 0\n1 1 0 0 1 1 0 0 255\n0 1 1 0 0 1 9 9 9\n3 0 1 2\n");
    assert_readers_agree("a.ply");

    static const float facet[] = {0, 0.6F, 0.8F, 0, 0, 0, 1, 0, 0, 0, 1, 0.5F};
    write_bytes("facet", facet, sizeof facet);
    write_text("b.ply", "ply\nformat binary_little_endian 1.0\nelement vertex 4\n" PLY_POSITIONS
                        "element face 1\n" PLY_CORNERS "end_header\n");
    assert_shell("(cat facet; printf '\\3\\1\\0\\0\\0\\2\\0\\0\\0\\3\\0\\0\\0') >>b.ply");
    assert_readers_agree("b.ply");
    assert_shell("(printf '%%-80s\\1\\0\\0\\0' solid; cat facet; printf '\\0\\0') >a.stl");
    assert_readers_agree("a.stl");
}

static void text_models_may_be_saved_in_any_way(void **state)
{
    (void)state;
    static const char *const models[][2] = {
        {"OBJ", SQUARE "# caf\xc3\xa9\nf 1 2 3\n"},
        {"Obj", SQUARE "# caf\xc3\xa9\nusemtl plain\nf 1 2 3\n"},
        {"PLY", "ply\nformat ascii 1.0\ncomment caf\xc3\xa9\xc2\xa0!\nelement vertex 3\n" PLY_POSITIONS
                "element face 1\n" PLY_CORNERS "end_header\n-1 -1 0\n1 -1 0\n1 1 0\n3 0 1 2\n"},
        {"STL", "solid caf\xc3\xa9\nfacet normal 0 0 0\nouter loop\nvertex -1 -1 0\nvertex 1 -1 0\nvertex 1 1 0\n"
                "endloop\nendfacet\nendsolid\n"},
    };
    static const char *const filters[] = {"cat", "sed 's/$/\\r/'", "printf '\\357\\273\\277'; cat",
                                          "iconv -f utf-8 -t utf-16"};
    write_normal_shader();
    write_text("clean.obj", SQUARE "f 1 2 3\n");
    Image clean = render("clean.obj normal.frag");
    for (size_t i = 0; i < sizeof models / sizeof models[0]; i++) {
        write_text("text", models[i][1]);
        for (size_t j = 0; j < sizeof filters / sizeof filters[0]; j++) {
            assert_shell("(%s) <text >'My Model.%s'", filters[j], models[i][0]);
            assert_same(clean, render("'My Model.%s' normal.frag", models[i][0]));
        }
    }
}

/* From Debian's assimp-testmodels and glmark2-data. */
static void real_models_of_each_format_render(void **state)
{
    (void)state;
    static const struct {
        const char *path;
        uint32_t hue;
    } models[] = {
        {"glmark2/models/bunny.obj", 0xffffff},
        {"assimp/models/PLY/cube_binary.ply", 0xffffff},
        {"assimp/models/STL/sphereWithHole.stl", 0xffffff},
        {"assimp/models/Collada/duck.dae", 0xffff00},
        {"assimp/models/FBX/maxPbrMaterial_metalRough.fbx", 0x00ffff},
        {"assimp/models/glTF2/BoxBadNormals-glTF-Binary/BoxBadNormals.glb", 0xff0000},
    };
    for (size_t i = 0; i < sizeof models / sizeof models[0]; i++) {
        Image image = render_with_warnings("/usr/share/%s", models[i].path);
        assert_in_range(coverage(image).count, 64 * 64 / 8, 64 * 64 * 3 / 4);
        assert_hue(image, 28, 38, models[i].hue);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coordinates_reach_the_shader_unchanged),
        cmocka_unit_test(any_scale_is_framed_alike),
        cmocka_unit_test(nodes_place_their_meshes),
        cmocka_unit_test(alpha_blends_or_cuts_out),
        cmocka_unit_test(textures_are_found_beside_the_model),
        cmocka_unit_test(point_clouds_keep_their_colours),
        cmocka_unit_test(made_normals_are_smooth_but_keep_creases),
        cmocka_unit_test(the_direct_readers_agree_with_assimp),
        cmocka_unit_test(text_models_may_be_saved_in_any_way),
        cmocka_unit_test(real_models_of_each_format_render),
    };
    return RUN_TOOL_TESTS(tests);
}
