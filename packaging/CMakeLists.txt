# The installed tree, in two components: `driver` and `tool`. Every path in it is relative, so it can be moved.
# The libraries have a folder of their own, where no loader finds them unasked.
include(CMakePackageConfigHelpers)

set(private_folder lib/clipspace)
set(api_headers include/clipspace/api) # not include/clipspace itself, whose math.h would hide the C library's
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME driver)

# The same three names serve find_package and FetchContent.
add_library(Clipspace::Driver ALIAS clipspace_shared)
add_library(Clipspace::Static ALIAS clipspace_static)
add_library(Clipspace::Math ALIAS clipspace_math)
set_target_properties(clipspace_driver PROPERTIES EXPORT_NAME Driver)
set_target_properties(clipspace_static PROPERTIES EXPORT_NAME Static)
set_target_properties(clipspace_math PROPERTIES EXPORT_NAME Math)
target_include_directories(clipspace_static INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
install(TARGETS clipspace_driver clipspace_static EXPORT Clipspace
    LIBRARY DESTINATION ${private_folder}
    ARCHIVE DESTINATION ${private_folder}
    INCLUDES DESTINATION include ${api_headers})
install(TARGETS clipspace_math EXPORT Clipspace INCLUDES DESTINATION include)
install(FILES ${PROJECT_BINARY_DIR}/clipspace.json ${PROJECT_BINARY_DIR}/libGLX_clipspace.so.0
    DESTINATION ${private_folder})
install(DIRECTORY ${PROJECT_BINARY_DIR}/osmesa ${PROJECT_BINARY_DIR}/stand-ins DESTINATION ${private_folder})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/clipspace-driver RENAME copyright)

# Khronos's headers come along, since the packages that have them depend on Mesa.
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/clipspace DESTINATION include)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/GL DESTINATION ${api_headers})
pkg_get_variable(khronos_headers egl includedir)
foreach(header KHR/khrplatform EGL/egl EGL/eglext EGL/eglplatform GL/gl GL/glext GL/glcorearb GL/glx GL/glxext
        GLES2/gl2 GLES2/gl2ext GLES2/gl2platform GLES3/gl3 GLES3/gl3platform)
    get_filename_component(folder ${header} DIRECTORY)
    install(FILES ${khronos_headers}/${header}.h DESTINATION ${api_headers}/${folder})
endforeach()

install(EXPORT Clipspace NAMESPACE Clipspace:: FILE ClipspaceTargets.cmake DESTINATION lib/cmake/Clipspace)
write_basic_package_version_file(ClipspaceConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ClipspaceConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/ClipspaceConfigVersion.cmake
    DESTINATION lib/cmake/Clipspace)

function(install_pkg_config name libraries)
    configure_file(clipspace.pc.in ${name}.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()
install_pkg_config(clipspace [[-L${libdir} -Wl,-rpath,${libdir} -lclipspace -lm]])
install_pkg_config(clipspace-static [[-L${libdir} -l:libclipspace.a -lm -pthread -ldl]])

if(NOT CLIPSPACE_TOOL)
    return()
endif()
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tool)

install(TARGETS clipspace_tool DESTINATION ${private_folder})
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin)
file(CREATE_LINK ../${private_folder}/clipspace ${CMAKE_CURRENT_BINARY_DIR}/bin/clipspace SYMBOLIC)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/bin DESTINATION .)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION share/doc/clipspace RENAME copyright)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_custom_command(
    OUTPUT clipspace.1 clipspace.bash
    COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/tools/generate_manual.py clipspace.1 clipspace.bash
            ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:clipspace_tool>
    DEPENDS clipspace_tool ${PROJECT_SOURCE_DIR}/tools/generate_manual.py
    COMMENT "Generating the manual page and shell completion")
add_custom_target(clipspace_manual ALL DEPENDS clipspace.1 clipspace.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clipspace.1 DESTINATION share/man/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/clipspace.bash DESTINATION share/bash-completion/completions RENAME clipspace)
