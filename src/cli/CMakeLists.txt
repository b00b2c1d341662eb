# The clipspace tool: an ordinary client of libglvnd, which sees none of the driver's headers.
pkg_check_modules(TOOL_LIBRARIES REQUIRED IMPORTED_TARGET assimp egl libcjson libisal opengl stb)
pkg_check_modules(TOOL_HEADERS REQUIRED glfw3)

file(GLOB tool_sources CONFIGURE_DEPENDS *.c)
add_executable(clipspace_tool ${tool_sources})
set_target_properties(clipspace_tool PROPERTIES OUTPUT_NAME clipspace RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(clipspace_tool PRIVATE clipspace_math PkgConfig::TOOL_LIBRARIES ${CMAKE_DL_LIBS})
target_include_directories(clipspace_tool PRIVATE ${TOOL_HEADERS_INCLUDE_DIRS})
set(page ${CMAKE_CURRENT_SOURCE_DIR}/page.html)
set_source_files_properties(page.c PROPERTIES COMPILE_DEFINITIONS PAGE_FILE="${page}" OBJECT_DEPENDS ${page})
add_dependencies(clipspace_tool clipspace_driver)

# The tool finds the driver beside itself, and takes the stand-ins only where the system has no libglvnd.
set_target_properties(clipspace_tool PROPERTIES
    INSTALL_RPATH "/usr/$LIB:$ORIGIN/stand-ins"
    INSTALL_RPATH_USE_LINK_PATH TRUE
    BUILD_WITH_INSTALL_RPATH TRUE)
