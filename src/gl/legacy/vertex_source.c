/* The fixed-function vertex stage, as GLSL (GL 3.3 compatibility, 2.12 and 2.13).
 *
 * The text is as plain as the specification: the compiler drops what is not used, and moves what depends only on
 * uniforms, such as the products of lights and materials, out to once a draw. */
#include "gl/legacy/key.h"

static const char *const face_names[] = {"Front", "Back"};

static void write_material(const ShaderText *text, const VariantKey *key, Face face)
{
    static const char *const part_names[] = {"emission", "ambient", "diffuse", "specular", "shininess"};
    const char *side = face_names[face];
    WRITE(text, "gl_MaterialParameters material%s = gl_%sMaterial;\n", side, side);
    for (unsigned i = 0; i < MATERIAL_BACK; i++) {
        unsigned part = face * MATERIAL_BACK + i;
        if (key->tracked_materials >> part & 1) {
            WRITE(text, "material%s.%s = gl_Color;\n", side, part_names[i]);
        } else if (key->varying_materials >> part & 1) {
            DECLARE(text, "layout(location = %u) in %s part%u;\n", LOCATION_MATERIAL + part,
                    i == MATERIAL_SHININESS ? "float" : "vec4", part);
            WRITE(text, "material%s.%s = part%u;\n", side, part_names[i], part);
        }
    }
    WRITE(text,
          "vec3 primary%1$s = material%1$s.emission.rgb + material%1$s.ambient.rgb * gl_LightModel.ambient.rgb;\n"
          "vec3 secondary%1$s = vec3(0);\n",
          side);
}

static void write_reflection(const ShaderText *text, Face face)
{
    WRITE(text,
          "facing = %2$cdot(normal, toward);\n"
          "primary%1$s += strength * (light.ambient.rgb * material%1$s.ambient.rgb\n"
          "    + max(facing, 0.0) * (light.diffuse.rgb * material%1$s.diffuse.rgb));\n"
          "gloss = light.specular.rgb * material%1$s.specular.rgb;\n"
          "if (gloss != vec3(0))\n"
          "    secondary%1$s += gloss * (facing > 0.0 ? strength : 0.0)\n"
          "        * pow(max(%2$cdot(normal, halfway), 1e-30), material%1$s.shininess);\n",
          face_names[face], face == FACE_BACK ? '-' : '+');
}

static void write_light(const ShaderText *text, const VariantKey *key, unsigned index)
{
    unsigned kind = key->lights[index];
    DECLARE(text, "uniform gl_LightSourceParameters clipspace_LightSource%u;\n", index);
    WRITE(text, "{\ngl_LightSourceParameters light = clipspace_LightSource%u;\nfloat strength = 1.0;\n", index);
    WRITE(text, "vec3 path = light.position.xyz%s, toward = unit(path);\n",
          kind & LIGHT_LOCAL ? " / light.position.w - place" : "");
    WRITE(text, "vec3 halfway = unit(toward + %s);\n", key->local_viewer ? "-view" : "vec3(0, 0, 1)");
    if (kind & LIGHT_FADES)
        WRITE(text, "strength /= light.constantAttenuation + light.linearAttenuation * length(path)\n"
                    "    + light.quadraticAttenuation * dot(path, path);\n");
    if (kind & LIGHT_SPOT)
        WRITE(text, "float aim = -dot(toward, unit(light.spotDirection));\n"
                    "strength *= aim < light.spotCosCutoff ? 0.0 : pow(max(aim, 1e-30), light.spotExponent);\n");
    for (Face face = 0; face <= key->two_sided; face++)
        write_reflection(text, face);
    WRITE(text, "}\n");
}

static void write_lighting(const ShaderText *text, const VariantKey *key)
{
    WRITE(text, "float facing;\nvec3 gloss;\n");
    for (Face face = 0; face <= key->two_sided; face++)
        write_material(text, key, face);
    for (unsigned i = 0; i < GLSL_MAX_LIGHTS; i++)
        if (key->lights[i])
            write_light(text, key, i);
    for (Face face = 0; face <= key->two_sided; face++) {
        if (!key->separate_specular)
            WRITE(text, "primary%1$s += secondary%1$s;\nsecondary%1$s = vec3(0);\n", face_names[face]);
        WRITE(text,
              "gl_%1$sColor = vec4(primary%1$s, material%1$s.diffuse.a);\n"
              "gl_%1$sSecondaryColor = vec4(secondary%1$s, 1);\n",
              face_names[face]);
    }
}

static void write_generator(const ShaderText *text, unsigned unit, unsigned component, GLenum mode)
{
    WRITE(text, "coordinates[%u] = ", component);
    if (mode == GL_EYE_LINEAR || mode == GL_OBJECT_LINEAR) {
        const char *space = mode == GL_EYE_LINEAR ? "Eye" : "Object";
        DECLARE(text, "uniform vec4 clipspace_%sPlane%c%u;\n", space, "STRQ"[component], unit);
        WRITE(text, "dot(clipspace_%sPlane%c%u, %s);\n", space, "STRQ"[component], unit,
              mode == GL_EYE_LINEAR ? "eye" : "gl_Vertex");
        return;
    }
    WRITE(text, "%s[%u];\n",
          mode == GL_NORMAL_MAP       ? "normal"
          : mode == GL_REFLECTION_MAP ? "reflect(view, normal)"
                                      : "(unit(reflect(view, normal) + vec3(0, 0, 1)) * 0.5 + 0.5)",
          component);
}

static void write_coordinates(const ShaderText *text, const UnitKey *unit, unsigned index)
{
    DECLARE(text, "uniform mat4 clipspace_TextureMatrix%u;\n", index);
    WRITE(text, "{\nvec4 coordinates = gl_MultiTexCoord%u;\n", index);
    for (unsigned i = 0; i < 4; i++)
        if (unit->generate[i])
            write_generator(text, index, i, unit->generate[i]);
    WRITE(text, "gl_TexCoord[%1$u] = clipspace_TextureMatrix%1$u * coordinates;\n}\n", index);
}

static bool generates_coordinates(const VariantKey *key)
{
    unsigned modes = 0;
    for (const UnitKey *unit = key->units; unit < key->units + key->unit_count; unit++)
        modes |= unit->generate[0] | unit->generate[1] | unit->generate[2] | unit->generate[3];
    return modes;
}

static void write_eye_space(const ShaderText *text, const VariantKey *key)
{
    bool needs_normal = key->lighting || generates_coordinates(key);
    if (needs_normal || key->clip_planes || key->attenuates_points || key->fog_source == GL_FRAGMENT_DEPTH)
        WRITE(text, "vec4 eye = gl_ModelViewMatrix * gl_Vertex;\nvec3 place = eye.xyz / eye.w;\n");
    if (!needs_normal)
        return;
    DECLARE(text, "vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }\n");
    WRITE(text, "vec3 view = unit(eye.xyz), normal = %s(gl_NormalMatrix * gl_Normal);\n",
          key->normalize        ? "unit"
          : key->rescale_normal ? "gl_NormalScale * "
                                : "");
}

static void write_window_space(const ShaderText *text, const VariantKey *key)
{
    WRITE(text, "gl_Position = gl_Vertex;\ngl_FogFragCoord = gl_FogCoord;\n");
    for (unsigned i = 0; i < key->unit_count; i++)
        WRITE(text, "gl_TexCoord[%1$u] = gl_MultiTexCoord%1$u;\n", i);
    if (key->purpose == FOR_RECTANGLES)
        return;
    DECLARE(text, "out vec2 pixel;\n");
    WRITE(text, "pixel = gl_Normal.xy;\n"); /* nothing else needs the normal */
}

void write_vertex_shader(const ShaderText *text, const VariantKey *key)
{
    if (!key->lighting)
        WRITE(text, "gl_FrontColor = gl_Color;\ngl_FrontSecondaryColor = gl_SecondaryColor;\n");
    if (key->purpose >= FOR_RECTANGLES) {
        write_window_space(text, key);
        return;
    }
    WRITE(text, "gl_Position = ftransform();\n");
    write_eye_space(text, key);
    if (key->lighting)
        write_lighting(text, key);
    for (unsigned i = 0; i < key->unit_count; i++)
        if (key->units[i].has_coordinates)
            write_coordinates(text, &key->units[i], i);
    if (key->clip_planes)
        WRITE(text, "gl_ClipVertex = eye;\n");
    /* Our own fragment stage takes the magnitude, which keeps fog right on a floor that passes behind the eye. */
    if (key->fog_source)
        WRITE(text, "gl_FogFragCoord = %s;\n",
              key->fog_source == GL_FOG_COORD ? "gl_FogCoord"
              : key->makes_fragment           ? "eye.z"
                                              : "abs(eye.z)");
    if (key->attenuates_points)
        WRITE(text,
              "float range = abs(eye.z);\n"
              "gl_PointSize = gl_Point.size * inversesqrt(gl_Point.distanceConstantAttenuation\n"
              "    + range * (gl_Point.distanceLinearAttenuation + range * gl_Point.distanceQuadraticAttenuation));\n");
}
