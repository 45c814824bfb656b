if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    add_test(NAME "guest: boot" COMMAND ${CMAKE_COMMAND} -E echo
        "SKIPPED: the guest runs this machine's programs, and needs x86-64")
    set_tests_properties("guest: boot" PROPERTIES LABELS guest SKIP_REGULAR_EXPRESSION "SKIPPED:")
    return()
endif()

add_executable(set-tai-offset guest/set_tai_offset.c)
taktlab_warnings(set-tai-offset)
set_target_properties(set-tai-offset PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# One boot makes every run. The cases below only read the files that it leaves.
set(results ${CMAKE_CURRENT_BINARY_DIR}/results)
add_test(NAME "guest: forget earlier results" COMMAND ${CMAKE_COMMAND} -E rm -rf ${results})
add_test(NAME "guest: boot" COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/guest/run
    ${CMAKE_CURRENT_SOURCE_DIR}/guest/scenarios/launch-time.sh ${results}
    $<TARGET_FILE:takt-probe> $<TARGET_FILE:set-tai-offset>)
set_tests_properties("guest: forget earlier results" "guest: boot" PROPERTIES
    LABELS guest FIXTURES_SETUP guest)
set_tests_properties("guest: boot" PROPERTIES DEPENDS "guest: forget earlier results" TIMEOUT 1800)

taktlab_tests(guest_tests LABEL guest
    SOURCES support/guest_run.cpp launch_time_test.cpp drops_test.cpp import_test.cpp vlan_test.cpp
    LINK takt_probe_readers PkgConfig::pcap
    PROPERTIES FIXTURES_REQUIRED guest)
add_dependencies(guest_tests takt takt-probe set-tai-offset)
