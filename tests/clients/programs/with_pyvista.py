"""VTK through PyVista: a coloured surface with edges, wide lines, points, transparency and text."""

import sys

import pyvista

plotter = pyvista.Plotter(off_screen=True, window_size=[640, 480])
plotter.add_mesh(pyvista.Sphere(theta_resolution=16, phi_resolution=12).elevation(), show_edges=True)
plotter.add_mesh(pyvista.Cube(center=(0, 1, 0)), color="orange", opacity=0.5)
plotter.add_mesh(pyvista.Line((0, -1, -0.5), (0, 1.5, 0.8)), color="red", line_width=6)
plotter.add_points(pyvista.Circle(0.8, 20).points, color="blue", point_size=12, render_points_as_spheres=True)
plotter.screenshot(sys.argv[1])
print(plotter.render_window.ReportCapabilities())
