# A project of its own that links Clipspace: an installed one, or with -DCLIPSPACE_GIT=URL one that it builds itself.
cmake_minimum_required(VERSION 3.21)
project(Headless LANGUAGES C)

if(CLIPSPACE_GIT)
    include(FetchContent)
    FetchContent_Declare(Clipspace GIT_REPOSITORY ${CLIPSPACE_GIT} GIT_TAG main)
    FetchContent_MakeAvailable(Clipspace)
else()
    find_package(Clipspace 0.1 REQUIRED)
endif()

add_executable(triangle triangle.c)
target_link_libraries(triangle PRIVATE Clipspace::Driver)

add_executable(triangle_static triangle.c)
target_link_libraries(triangle_static PRIVATE Clipspace::Static)
