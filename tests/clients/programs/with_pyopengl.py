"""PyOpenGL on EGL's default display and a pbuffer: a lit GLU sphere in fixed function."""

import sys

from OpenGL import EGL, GL, GLU
from PIL import Image

SIZE = (400, 300)

display, configs = EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY), (EGL.EGLConfig * 1)()
EGL.eglInitialize(display, None, None)
wanted = [EGL.EGL_SURFACE_TYPE, EGL.EGL_PBUFFER_BIT, EGL.EGL_RENDERABLE_TYPE, EGL.EGL_OPENGL_BIT,
          EGL.EGL_DEPTH_SIZE, 24, EGL.EGL_BUFFER_SIZE, 24, EGL.EGL_NONE]
EGL.eglChooseConfig(display, wanted, configs, 1, EGL.EGLint())
config = configs[0]
surface = EGL.eglCreatePbufferSurface(display, config, [EGL.EGL_WIDTH, SIZE[0], EGL.EGL_HEIGHT, SIZE[1], EGL.EGL_NONE])
EGL.eglBindAPI(EGL.EGL_OPENGL_API)
EGL.eglMakeCurrent(display, surface, surface, EGL.eglCreateContext(display, config, EGL.EGL_NO_CONTEXT, None))
print("GL_RENDERER:", GL.glGetString(GL.GL_RENDERER))

GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
for switch in (GL.GL_DEPTH_TEST, GL.GL_LIGHTING, GL.GL_LIGHT0, GL.GL_COLOR_MATERIAL):
    GL.glEnable(switch)
GL.glMatrixMode(GL.GL_PROJECTION)
GLU.gluPerspective(45, SIZE[0] / SIZE[1], 1, 10)
GL.glMatrixMode(GL.GL_MODELVIEW)
GLU.gluLookAt(2, 2, 3, 0, 0, 0, 0, 1, 0)
GL.glColor(1, 0.5, 0.2)
GLU.gluSphere(GLU.gluNewQuadric(), 1, 32, 16)
GL.glColor(0.2, 0.6, 1)
GLU.gluCylinder(GLU.gluNewQuadric(), 0.7, 0.1, 2, 24, 1)
Image.frombytes("RGBA", SIZE, GL.glReadPixels(0, 0, *SIZE, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)).save(sys.argv[1])
