# Ordinary GLFW programs. Run them on Clipspace with: build/clipspace run -- build/examples/NAME
pkg_check_modules(EXAMPLE_LIBRARIES REQUIRED IMPORTED_TARGET glfw3 opengl)

add_custom_target(clipspace_examples)
foreach(name mvp indexed_cube textured_quad)
    add_executable(example_${name} programs/${name}.c programs/window.c)
    set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(example_${name} PRIVATE clipspace_math PkgConfig::EXAMPLE_LIBRARIES)
    add_dependencies(clipspace_examples example_${name})
endforeach()

# This one needs no window. Its folder is also a project of its own, which links an installed Clipspace.
add_executable(example_triangle headless/triangle.c)
set_target_properties(example_triangle PROPERTIES OUTPUT_NAME triangle)
target_link_libraries(example_triangle PRIVATE Clipspace::Driver)
