find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_custom_command(
    OUTPUT every_call.c
    COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/tools ${Python3_EXECUTABLE} -B
            ${CMAKE_CURRENT_SOURCE_DIR}/generate_calls.py ${CLIPSPACE_GL_XML}
            ${PROJECT_SOURCE_DIR}/src/gl/entry_points.txt every_call.c
    DEPENDS generate_calls.py ${PROJECT_SOURCE_DIR}/src/gl/entry_points.txt)

# Every build compiles the fuzzers, so that they cannot rot. Only one with libFuzzer links them.
add_library(fuzz_glsl_objects OBJECT glsl.c)
target_link_libraries(fuzz_glsl_objects PUBLIC glsl_support)
add_library(fuzz_calls_objects OBJECT calls.c arguments.c scenes.c every_call.c)
target_link_libraries(fuzz_calls_objects PUBLIC gl_support)

add_executable(fuzz_calls_test calls_test.c)
target_link_libraries(fuzz_calls_test PRIVATE fuzz_calls_objects)
add_dependencies(fuzz_calls_test clipspace_driver)
add_test(NAME fuzz_calls_test COMMAND fuzz_calls_test)

if(CLIPSPACE_SANITIZE STREQUAL address)
    foreach(fuzzer glsl calls)
        add_executable(fuzz_${fuzzer})
        target_link_libraries(fuzz_${fuzzer} PRIVATE fuzz_${fuzzer}_objects -fsanitize=fuzzer)
    endforeach()
    add_dependencies(fuzz_calls clipspace_driver)
    add_dependencies(fuzz_glsl glsl_compile_test glsl_execute_test glsl_link_test)
endif()
