find_package(Catch2 REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Core Test)
include(Catch)

add_subdirectory(support)

# A Catch2 program whose cases each become a ctest test with the given label.
function(taktlab_tests target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LINK;PROPERTIES")
    taktlab_program(${target} ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE takt_test_support ${arg_LINK})
    taktlab_optimise_less(${target} -O0)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    catch_discover_tests(${target} TEST_PREFIX "${arg_LABEL}: "
        PROPERTIES LABELS ${arg_LABEL} SKIP_RETURN_CODE 4 ${arg_PROPERTIES})
endfunction()

# A script that begins with support/isolated.sh. It gets the build folder, and any further words.
function(taktlab_script_test label name script)
    add_test(NAME "${label}: ${name}"
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${PROJECT_BINARY_DIR} ${ARGN})
    set_tests_properties("${label}: ${name}" PROPERTIES
        LABELS ${label} SKIP_RETURN_CODE 77)
endfunction()

add_subdirectory(probes)
add_subdirectory(capture)
add_subdirectory(core)
add_subdirectory(fuzz)
if(TAKTLAB_BUILD_APP)
    add_subdirectory(app)
    add_subdirectory(tsn)
    add_subdirectory(lab)
    add_subdirectory(install)
    add_subdirectory(docs)
    add_subdirectory(faults)
    add_subdirectory(bench)
endif()
