pkg_check_modules(SDL_CLIENT REQUIRED IMPORTED_TARGET sdl2 opengl)
add_executable(sdl_renderer programs/sdl_renderer.c)
target_link_libraries(sdl_renderer PRIVATE PkgConfig::SDL_CLIENT)
