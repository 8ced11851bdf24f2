add_subdirectory(engine)
if(CAIRN_ENGINE_ONLY)
    return()
endif()

set(CAIRN_SAMPLES "${PROJECT_SOURCE_DIR}/../shared/samples" CACHE PATH "Real files; tests that need one skip without it")

add_subdirectory(support)

# One program for all the *_test.cpp files in the given folders, because linking is slow. `PROGRAM FOLDER/NAME_test`
# runs one suite, and takes Qt Test's options after it.
function(cairn_add_test_program program)
    set(suites)
    set(helpers)
    foreach(folder IN LISTS ARGN)
        file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${folder}/*.cpp")
        foreach(source IN LISTS sources)
            if(source MATCHES "^(.*_test)\\.cpp$")
                list(APPEND suites ${source})
                add_test(NAME ${CMAKE_MATCH_1} COMMAND ${program} ${CMAKE_MATCH_1})
                set_tests_properties(${CMAKE_MATCH_1} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=offscreen TIMEOUT 900)
            else()
                list(APPEND helpers ${source})
            endif()
        endforeach()
    endforeach()
    create_test_sourcelist(driver ${program}_driver.cpp ${suites})
    add_executable(${program} ${driver} ${helpers})
    set_target_properties(${program} PROPERTIES AUTOMOC ON)
    # Tests spend their time in the libraries, and compile much sooner unoptimised.
    target_compile_options(${program} PRIVATE -O0)
    target_link_libraries(${program} PRIVATE cairn_test_support)
    cairn_load_engine_late(${program})
endfunction()

cairn_add_test_program(core_tests base checkpoint data network train experiment run analysis)
target_link_libraries(core_tests PRIVATE cairn_engine)
cairn_add_test_program(window_tests widgets)
target_link_libraries(window_tests PRIVATE cairn_widgets)
add_dependencies(window_tests cairn cairn-cli)

add_subdirectory(bench)
add_subdirectory(fuzz)

# The command line is tested from Python, beside the PyTorch that it must agree with.
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" cli/test_*.py)
foreach(script IN LISTS scripts)
    string(REGEX REPLACE "test_(.*)\\.py" "\\1" name ${script})
    add_test(NAME ${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
             COMMAND "${PROJECT_SOURCE_DIR}/.deps/python/bin/python" -B -m pytest -q -p no:cacheprovider ${script})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900
        ENVIRONMENT "CAIRN_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};CAIRN_SAMPLES=${CAIRN_SAMPLES}")
endforeach()
