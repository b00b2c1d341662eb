# The driver is one file under three names, so a process that uses EGL, GLX and OSMesa together has one copy of it.
pkg_check_modules(WINSYS_HEADERS REQUIRED libglvnd egl glx x11-xcb xcb-shm)

file(GLOB_RECURSE winsys_sources CONFIGURE_DEPENDS *.c)
add_library(clipspace_driver MODULE ${winsys_sources})
target_include_directories(clipspace_driver PRIVATE ${PROJECT_SOURCE_DIR}/include ${WINSYS_HEADERS_INCLUDE_DIRS})
target_link_libraries(clipspace_driver PRIVATE clipspace_gl ${CMAKE_DL_LIBS})
target_link_options(clipspace_driver PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-Bsymbolic,-z,nodelete,--as-needed)
if(NOT CMAKE_C_FLAGS MATCHES "-fsanitize") # whose run-time library Clang leaves to the program
    target_link_options(clipspace_driver PRIVATE LINKER:-z,defs)
endif()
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

# Installed in a folder of its own, where no loader finds it unasked.
install(TARGETS clipspace_driver DESTINATION lib/clipspace)
install(FILES ${PROJECT_BINARY_DIR}/clipspace.json ${PROJECT_BINARY_DIR}/libGLX_clipspace.so.0 DESTINATION lib/clipspace)
install(DIRECTORY ${PROJECT_BINARY_DIR}/osmesa DESTINATION lib/clipspace)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/clipspace DESTINATION include)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/GL DESTINATION include/clipspace)

# What a program links to use OSMesa.
add_library(clipspace_osmesa INTERFACE)
add_dependencies(clipspace_osmesa clipspace_driver)
target_include_directories(clipspace_osmesa INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_directories(clipspace_osmesa INTERFACE ${PROJECT_BINARY_DIR}/osmesa)
target_link_libraries(clipspace_osmesa INTERFACE -l:libOSMesa.so.8)
