"""moderngl on the EGL device: instanced, textured quads with multisampling."""

import sys
from array import array

import moderngl
from PIL import Image

SIZE = (400, 300)

context = moderngl.create_context(standalone=True, backend="egl")
print("GL_RENDERER:", context.info["GL_RENDERER"])
program = context.program(
    vertex_shader="""#version 330
        in vec2 corner;
        out vec2 uv;
        void main() {
            float a = float(gl_InstanceID);
            uv = corner;
            gl_Position = vec4(mat2(cos(a), sin(a), -sin(a), cos(a)) * (corner * 0.5 + 0.15), 0.1 * a * corner.x, 1);
        }""",
    fragment_shader="""#version 330
        uniform sampler2D image;
        in vec2 uv;
        out vec4 color;
        void main() { color = vec4(texture(image, uv).r, uv, 1); }""")
image = context.texture((256, 256), 1, Image.radial_gradient("L").tobytes())
image.build_mipmaps()
image.use()
corners = context.buffer(array("f", [0, 0, 1, 0, 0, 1, 1, 1]))

target = context.simple_framebuffer(SIZE, samples=4)
target.use()
target.clear(0.1, 0.1, 0.2)
context.enable(moderngl.DEPTH_TEST)
context.vertex_array(program, [(corners, "2f", "corner")]).render(moderngl.TRIANGLE_STRIP, instances=6)
resolved = context.simple_framebuffer(SIZE)
context.copy_framebuffer(resolved, target)
Image.frombytes("RGB", SIZE, resolved.read()).save(sys.argv[1])
