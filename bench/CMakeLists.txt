# One scene on one driver, for profiling: build/bench/scene NAME SECONDS [OUT.ppm]. `compare` builds its own.
pkg_check_modules(BENCH_GL REQUIRED IMPORTED_TARGET egl opengl)
add_executable(scene harness.c scenes.c)
target_link_libraries(scene PRIVATE PkgConfig::BENCH_GL m)
