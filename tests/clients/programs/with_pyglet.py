"""pyglet 1.5 or 2: shapes, a sprite and text."""

import ctypes
import sys

import pyglet

window = pyglet.window.Window(400, 300)
print("GL_RENDERER:", ctypes.cast(pyglet.gl.glGetString(pyglet.gl.GL_RENDERER), ctypes.c_char_p).value)
window.dispatch_events()
window.clear()
pyglet.shapes.Circle(100, 150, 80, color=(240, 120, 30)).draw()
pyglet.shapes.Rectangle(150, 40, 200, 60, color=(40, 120, 240)).draw()
sprite = pyglet.sprite.Sprite(pyglet.image.create(96, 96, pyglet.image.CheckerImagePattern()), 220, 160)
sprite.rotation = 20
sprite.draw()
pyglet.text.Label("Hello, pyglet", font_size=28, x=20, y=250).draw()
pyglet.image.get_buffer_manager().get_color_buffer().save(sys.argv[1])
