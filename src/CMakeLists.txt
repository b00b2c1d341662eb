# The layers below the GL API, as one static library that the driver and the unit tests link.
file(GLOB_RECURSE engine_sources CONFIGURE_DEPENDS
    base/*.c ir/*.c jit/*.c glsl/*.c image/*.c stages/*.c render/*.c explain/*.c)

# The other architecture's back end is only compiled, with the tests, so that it cannot rot.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    file(GLOB foreign_sources jit/arm/*.c)
else()
    file(GLOB foreign_sources jit/x86/*.c)
endif()
list(REMOVE_ITEM engine_sources ${foreign_sources})
if(CLIPSPACE_TESTS)
    add_library(clipspace_foreign OBJECT ${foreign_sources})
    target_include_directories(clipspace_foreign PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
endif()

# A file named *.simd.c uses base/simd.h, and is compiled once for each instruction set.
set(simd_sources ${engine_sources})
list(FILTER simd_sources INCLUDE REGEX "\\.simd\\.c$")

set_source_files_properties(${simd_sources} PROPERTIES COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3>)

add_library(clipspace_engine STATIC ${engine_sources})
target_include_directories(clipspace_engine PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(clipspace_engine PUBLIC m Threads::Threads)

function(clipspace_simd_objects isa)
    add_library(clipspace_${isa} OBJECT ${simd_sources})
    target_include_directories(clipspace_${isa} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_compile_definitions(clipspace_${isa} PRIVATE SIMD_ISA=${isa})
    target_compile_options(clipspace_${isa} PRIVATE ${ARGN})
    target_sources(clipspace_engine PRIVATE $<TARGET_OBJECTS:clipspace_${isa}>)
endfunction()

if(simd_sources AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    set(avx2_flags -mavx2 -mfma -mf16c -mbmi -mbmi2 -mpopcnt)
    clipspace_simd_objects(avx2 ${avx2_flags})
    clipspace_simd_objects(avx512 ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
endif()

add_subdirectory(gl)
add_subdirectory(winsys)
