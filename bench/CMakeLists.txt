# One scene on one driver, for profiling: build/bench/scene NAME SECONDS [OUT.ppm]. `compare` builds its own.
pkg_check_modules(BENCH_GL REQUIRED IMPORTED_TARGET egl opengl)
add_executable(scene harness.c scenes.c)
target_link_libraries(scene PRIVATE PkgConfig::BENCH_GL m)

file(GLOB wide_scenes CONFIGURE_DEPENDS wide/*.c growth.c)
foreach(source ${wide_scenes})
    get_filename_component(name ${source} NAME_WE)
    add_executable(scene_${name} harness.c ${source})
    target_include_directories(scene_${name} PRIVATE .)
    target_link_libraries(scene_${name} PRIVATE PkgConfig::BENCH_GL m)
endforeach()
