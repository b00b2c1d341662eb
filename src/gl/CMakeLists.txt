find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_file(CLIPSPACE_GL_XML gl.xml PATH_SUFFIXES share/khronos-api REQUIRED DOC "Khronos's registry of GL")

file(GLOB_RECURSE gl_sources CONFIGURE_DEPENDS *.c)
file(GLOB generator_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tools/*gl*.py)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated_files ${generated}/enums.h ${generated}/calls.h ${generated}/entry_points.c ${generated}/tables.c)

# The generator looks at the sources to see which calls exist, and leaves alone the files that would not change.
add_custom_command(
    OUTPUT ${generated}/stamp
    BYPRODUCTS ${generated_files}
    COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tools/generate_gl.py
            ${CLIPSPACE_GL_XML} ${CMAKE_CURRENT_SOURCE_DIR} ${generated}
    COMMAND ${CMAKE_COMMAND} -E touch ${generated}/stamp
    DEPENDS ${generator_sources} ${CLIPSPACE_GL_XML} entry_points.txt ${gl_sources}
    COMMENT "Generating GL's entry points")
add_custom_target(clipspace_gl_generated DEPENDS ${generated}/stamp)

add_library(clipspace_gl STATIC ${gl_sources} ${generated_files})
add_dependencies(clipspace_gl clipspace_gl_generated)
target_include_directories(clipspace_gl PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/..)
target_link_libraries(clipspace_gl PUBLIC clipspace_engine)
