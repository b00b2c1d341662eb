# The clipspace tool: an ordinary client of libglvnd, which sees none of the driver's headers.
pkg_check_modules(TOOL_LIBRARIES REQUIRED IMPORTED_TARGET assimp egl glfw3 libisal opengl stb)

file(GLOB tool_sources CONFIGURE_DEPENDS *.c)
add_executable(clipspace_tool ${tool_sources})
set_target_properties(clipspace_tool PROPERTIES OUTPUT_NAME clipspace RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(clipspace_tool PRIVATE clipspace_math PkgConfig::TOOL_LIBRARIES)
add_dependencies(clipspace_tool clipspace_driver)

# The tool finds the driver beside itself.
install(TARGETS clipspace_tool DESTINATION lib/clipspace)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/link)
file(CREATE_LINK ../lib/clipspace/clipspace ${CMAKE_CURRENT_BINARY_DIR}/link/clipspace SYMBOLIC)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/link/ DESTINATION bin)
