cmake_minimum_required(VERSION 3.21)
project(Clipspace VERSION 0.1.0 LANGUAGES C)

option(CLIPSPACE_TOOL "Build the clipspace tool and the examples" ${PROJECT_IS_TOP_LEVEL})
option(CLIPSPACE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CLIPSPACE_WERROR "Treat warnings as errors" OFF)
set(CLIPSPACE_SANITIZE "" CACHE STRING "With Clang: address (ASan, UBSan and the fuzzers) or thread (TSan)")

set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, Debug or RelWithDebInfo" FORCE)
elseif(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES) # the choice is the parent's, but we must be fast
    string(APPEND CMAKE_C_FLAGS " ${CMAKE_C_FLAGS_RELEASE}")
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Frames are the same bytes everywhere only if the C compiler fuses nothing.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno $<$<BOOL:${CLIPSPACE_WERROR}>:-Werror>)
add_compile_definitions(_GNU_SOURCE CLIPSPACE_VERSION="${PROJECT_VERSION}")

if(CLIPSPACE_SANITIZE)
    # Empty lists are walked from NULL to NULL + 0, which the check on pointer overflow would report.
    set(sanitizers_address -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=pointer-overflow
        -fno-sanitize-coverage=trace-cmp)
    set(sanitizers_thread -fsanitize=thread)
    set(CMAKE_C_FLAGS_RELEASE "-O1 -gline-tables-only -gdwarf-4 -fno-omit-frame-pointer")
    add_compile_options(${sanitizers_${CLIPSPACE_SANITIZE}})
    add_compile_definitions(CLIPSPACE_SANITIZE CLIPSPACE_SANITIZE_${CLIPSPACE_SANITIZE})
    add_link_options(${sanitizers_${CLIPSPACE_SANITIZE}} LINKER:--as-needed)
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

add_library(clipspace_math INTERFACE)
target_include_directories(clipspace_math INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(clipspace_math INTERFACE m)

add_subdirectory(src)
if(CLIPSPACE_TOOL)
    add_subdirectory(src/cli)
    add_subdirectory(examples)
endif()
add_subdirectory(packaging)
if(CLIPSPACE_TESTS)
    enable_testing()
    add_subdirectory(tests)
    if(NOT CMAKE_CROSSCOMPILING)
        add_subdirectory(bench)
    endif()
endif()
