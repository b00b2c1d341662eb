"""MuJoCo's off-screen renderer, with shadows, a reflection, a sky and transparency. Arguments: OUT color|depth."""

import sys

import mujoco
from OpenGL import GL
from PIL import Image

SCENE = """
<mujoco>
  <asset>
    <texture type="skybox" builtin="gradient" rgb1=".3 .5 .7" rgb2="0 0 0" width="256" height="256"/>
    <texture name="grid" type="2d" builtin="checker" rgb1=".1 .2 .3" rgb2=".3 .4 .5" width="256" height="256"/>
    <texture name="skin" type="cube" builtin="flat" mark="cross" rgb1=".8 .6 .4" markrgb="1 1 1" width="128"/>
    <material name="grid" texture="grid" texrepeat="6 6" reflectance=".3"/>
    <material name="skin" texture="skin" specular="1"/>
  </asset>
  <worldbody>
    <light pos="1 -1 3" dir="-1 1 -3"/>
    <camera name="eye" pos="0 -2.5 1.2" xyaxes="1 0 0 0 1 3"/>
    <geom type="plane" size="2 2 .1" material="grid"/>
    <geom type="sphere" pos="-.6 0 .35" size=".3" material="skin"/>
    <geom type="box" pos=".2 .3 .3" size=".25 .25 .25" euler="10 20 30" rgba=".9 .2 .2 1"/>
    <geom type="capsule" fromto=".5 -.5 .1 .8 0 .7" size=".12" rgba=".2 .9 .3 .5"/>
  </worldbody>
</mujoco>
"""

model = mujoco.MjModel.from_xml_string(SCENE)
data = mujoco.MjData(model)
mujoco.mj_forward(model, data)
with mujoco.Renderer(model, 480, 640) as renderer:
    print("GL_RENDERER:", GL.glGetString(GL.GL_RENDERER))
    renderer.update_scene(data, "eye")
    if sys.argv[2] == "depth":
        renderer.enable_depth_rendering()
        pixels = (renderer.render().clip(0, 5) * 51).astype("uint8")
    else:
        pixels = renderer.render()
Image.fromarray(pixels).save(sys.argv[1])
