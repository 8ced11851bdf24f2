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
endfunction()

cairn_add_test_program(core_tests base)
target_link_libraries(core_tests PRIVATE cairn_base)

cairn_add_test_program(checkpoint_tests checkpoint)
target_link_libraries(checkpoint_tests PRIVATE cairn_checkpoint)
add_subdirectory(checkpoint/timing)
add_subdirectory(fuzz)
