"""pyrender on the EGL device: physically based materials and a shadow map."""

import sys

import pyrender
import trimesh
from OpenGL import GL
from PIL import Image
from trimesh.transformations import compose_matrix

scene = pyrender.Scene(bg_color=[0.1, 0.1, 0.2], ambient_light=[0.1, 0.1, 0.1])
for shape, color, height in ((trimesh.creation.icosphere(3, 0.6), [0.9, 0.4, 0.1, 1], 0.7),
                             (trimesh.creation.box([3, 3, 0.1]), [0.5, 0.6, 0.7, 1], 0)):
    material = pyrender.MetallicRoughnessMaterial(baseColorFactor=color, metallicFactor=0.3, roughnessFactor=0.4)
    scene.add(pyrender.Mesh.from_trimesh(shape, material), pose=compose_matrix(translate=[0, 0, height]))
scene.add(pyrender.DirectionalLight(intensity=3), pose=compose_matrix(angles=[0.4, 0.6, 0]))
scene.add(pyrender.PerspectiveCamera(0.8), pose=compose_matrix(angles=[1.1, 0, 0], translate=[0, -3.5, 2.2]))

renderer = pyrender.OffscreenRenderer(640, 480)
print("GL_RENDERER:", GL.glGetString(GL.GL_RENDERER))
Image.fromarray(renderer.render(scene, pyrender.RenderFlags.SHADOWS_DIRECTIONAL)[0]).save(sys.argv[1])
