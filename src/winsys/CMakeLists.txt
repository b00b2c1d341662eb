# The driver is one file under many names, so a process that uses EGL, GLX and OSMesa together has one copy of it.
pkg_check_modules(WINSYS_HEADERS REQUIRED libglvnd egl glx x11-xcb xcb-shm)

file(GLOB_RECURSE winsys_sources CONFIGURE_DEPENDS *.c)
add_library(clipspace_winsys OBJECT ${winsys_sources})
target_include_directories(clipspace_winsys PRIVATE
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include ${WINSYS_HEADERS_INCLUDE_DIRS})

add_library(clipspace_driver SHARED $<TARGET_OBJECTS:clipspace_winsys>)
target_link_libraries(clipspace_driver PRIVATE clipspace_gl ${CMAKE_DL_LIBS})
target_link_options(clipspace_driver PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-Bsymbolic,-z,nodelete,--as-needed)
if(NOT CLIPSPACE_SANITIZE AND NOT CMAKE_C_FLAGS MATCHES "-fsanitize") # whose run-time library Clang leaves to the program
    target_link_options(clipspace_driver PRIVATE LINKER:-z,defs)
endif()
set_target_properties(clipspace_driver PROPERTIES
    OUTPUT_NAME clipspace
    NO_SONAME TRUE # so a program needs it by whichever name it was linked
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

# Stand-ins for libglvnd's libraries, where it is absent.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/stand-ins)
foreach(name libEGL.so.1 libGLESv2.so.2 libOpenGL.so.0 libGL.so.1 libGLX.so.0)
    string(REGEX REPLACE "\\.[0-9]$" "" plain_name ${name})
    file(CREATE_LINK ../libclipspace.so ${PROJECT_BINARY_DIR}/stand-ins/${name} SYMBOLIC)
    file(CREATE_LINK ../libclipspace.so ${PROJECT_BINARY_DIR}/stand-ins/${plain_name} SYMBOLIC)
endforeach()

# The static library is one object whose inner names are local, so that they cannot clash with a program's.
add_custom_command(
    OUTPUT clipspace.o
    COMMAND ${CMAKE_LINKER} -r -o clipspace.o $<TARGET_OBJECTS:clipspace_winsys>
            $<TARGET_FILE:clipspace_gl> $<TARGET_FILE:clipspace_engine>
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden --discard-all clipspace.o
    DEPENDS clipspace_driver
    COMMAND_EXPAND_LISTS)
add_library(clipspace_static STATIC clipspace.o)
target_link_libraries(clipspace_static INTERFACE m pthread ${CMAKE_DL_LIBS})
set_target_properties(clipspace_static PROPERTIES
    OUTPUT_NAME clipspace
    LINKER_LANGUAGE C
    EXCLUDE_FROM_ALL $<BOOL:${CLIPSPACE_SANITIZE}> # a sanitizer's sections refer to the names that are dropped
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# What programs link. Given the driver's own target, the linker would record its path in place of the missing soname.
function(clipspace_link_by_name target folder name)
    add_library(${target} INTERFACE)
    add_dependencies(${target} clipspace_driver)
    target_include_directories(${target} INTERFACE ${PROJECT_SOURCE_DIR}/include)
    target_link_directories(${target} INTERFACE ${folder})
    target_link_libraries(${target} INTERFACE -l:${name})
endfunction()
clipspace_link_by_name(clipspace_shared ${PROJECT_BINARY_DIR} libclipspace.so)
clipspace_link_by_name(clipspace_osmesa ${PROJECT_BINARY_DIR}/osmesa libOSMesa.so.8)
