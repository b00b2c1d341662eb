# The driver is one file under three names, so a process that uses EGL, GLX and OSMesa together has one copy of it.
pkg_check_modules(WINSYS_HEADERS REQUIRED libglvnd egl glx x11-xcb xcb-shm)

file(GLOB_RECURSE winsys_sources CONFIGURE_DEPENDS *.c)
add_library(clipspace_driver MODULE ${winsys_sources})
target_include_directories(clipspace_driver PRIVATE ${PROJECT_SOURCE_DIR}/include ${WINSYS_HEADERS_INCLUDE_DIRS})
target_link_libraries(clipspace_driver PRIVATE clipspace_gl ${CMAKE_DL_LIBS})
target_link_options(clipspace_driver PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-Bsymbolic,-z,nodelete,--as-needed,--gc-sections)
set_target_properties(clipspace_driver PROPERTIES
    OUTPUT_NAME clipspace
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/clipspace.json
    CONTENT [[{"file_format_version": "1.0.0", "ICD": {"library_path": "./libclipspace.so"}}
]])
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/osmesa)
file(CREATE_LINK libclipspace.so ${PROJECT_BINARY_DIR}/libGLX_clipspace.so.0 SYMBOLIC)
foreach(name libOSMesa.so libOSMesa.so.8)
    file(CREATE_LINK ../libclipspace.so ${PROJECT_BINARY_DIR}/osmesa/${name} SYMBOLIC)
endforeach()
