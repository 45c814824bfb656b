taktlab_tests(lab_tests LABEL lab 
    SOURCES campaign_test.cpp local_test.cpp monitor_test.cpp observe_test.cpp
        peer_results_test.cpp round_trip_test.cpp
    LINK takt_capture_support takt_probe_support takt_workbench)
add_executable(control-loop guest/control_loop.c)
target_compile_definitions(control-loop PRIVATE _GNU_SOURCE)
taktlab_warnings(control-loop)
set_target_properties(control-loop PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(lab_tests takt takt-probe control-loop)

if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    add_test(NAME "guest: boot" COMMAND sh -c
        "echo SKIPPED: the guest runs programs of this machine, and needs x86-64; exit 77")
    set_tests_properties("guest: boot" PROPERTIES LABELS guest SKIP_RETURN_CODE 77)
    return()
endif()

add_executable(set-tai-offset guest/set_tai_offset.c)
add_executable(pretend-ntp guest/pretend_ntp.c)
taktlab_warnings(set-tai-offset)
taktlab_warnings(pretend-ntp)
set_target_properties(set-tai-offset pretend-ntp PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(guest ${CMAKE_CURRENT_SOURCE_DIR}/guest)

# On the virtual clock, one boot makes every run of a scenario. The cases only read what it leaves.
function(guest_scenario name folder)
    set(results ${CMAKE_CURRENT_BINARY_DIR}/${folder})
    add_test(NAME "guest: forget ${name}" COMMAND ${CMAKE_COMMAND} -E rm -rf ${results})
    add_test(NAME "guest: record ${name}" COMMAND ${guest}/run ${guest}/scenarios/${name}.sh ${results}
        $<TARGET_FILE:takt-probe> $<TARGET_FILE:set-tai-offset> ${ARGN})
    set_tests_properties("guest: forget ${name}" "guest: record ${name}" PROPERTIES
        LABELS guest FIXTURES_SETUP guest)
    set_tests_properties("guest: record ${name}" PROPERTIES DEPENDS "guest: forget ${name}" TIMEOUT 1800)
endfunction()
guest_scenario(launch-time results)
guest_scenario(plans plan-results $<TARGET_FILE:takt>)
guest_scenario(observe observe-results $<TARGET_FILE:takt> $<TARGET_FILE:control-loop>)

taktlab_library(takt_guest_support support/guest_run.cpp support/nic_run.cpp support/ssh_lab.cpp)
target_link_libraries(takt_guest_support PUBLIC takt_probe_support PRIVATE PkgConfig::pcap)

taktlab_tests(guest_tests LABEL guest
    SOURCES drops_test.cpp exact_plan_test.cpp import_test.cpp launch_time_test.cpp
        planted_causes_test.cpp vlan_test.cpp
    LINK takt_guest_support
    PROPERTIES FIXTURES_REQUIRED guest)

# The same for the virtual NIC. `scripts/test --all` repeats these on another kernel.
set(nic_results ${CMAKE_CURRENT_BINARY_DIR}/nic-results)
add_test(NAME "nic: forget" COMMAND ${CMAKE_COMMAND} -E rm -rf ${nic_results})
set_tests_properties("nic: forget" PROPERTIES LABELS nic FIXTURES_SETUP nic)
foreach(name study clocks links gates)
    add_test(NAME "nic: record ${name}" COMMAND ${guest}/run ${guest}/scenarios/nic-${name}.sh
        ${nic_results} $<TARGET_FILE:takt> $<TARGET_FILE:takt-probe> $<TARGET_FILE:set-tai-offset>
        $<TARGET_FILE:pretend-ntp>)
    set_tests_properties("nic: record ${name}" PROPERTIES
        LABELS nic FIXTURES_SETUP nic DEPENDS "nic: forget" TIMEOUT 1800)
endforeach()
taktlab_tests(nic_tests LABEL nic
    SOURCES nic_clocks_test.cpp nic_gates_test.cpp nic_links_test.cpp nic_study_test.cpp
    LINK takt_guest_support takt_capture_support
    PROPERTIES FIXTURES_REQUIRED nic)
add_dependencies(nic_tests takt takt-probe set-tai-offset pretend-ntp)

# On the wall clock, one guest stays up, and the cases take turns at it over ssh.
set(wall_clock ${CMAKE_CURRENT_BINARY_DIR}/wall-clock)
add_test(NAME "guest: start for ssh" COMMAND ${guest}/start ${wall_clock} $<TARGET_FILE:takt-probe>
    $<TARGET_FILE:control-loop>)
add_test(NAME "guest: stop" COMMAND ${guest}/stop ${wall_clock})
set_tests_properties("guest: start for ssh" PROPERTIES
    LABELS guest FIXTURES_SETUP ssh FIXTURES_REQUIRED guest TIMEOUT 1800)
set_tests_properties("guest: stop" PROPERTIES LABELS guest FIXTURES_CLEANUP ssh)

taktlab_tests(ssh_tests LABEL guest
    SOURCES silent_failure_test.cpp ssh_campaign_test.cpp ssh_ending_test.cpp ssh_observe_test.cpp
        ssh_plan_test.cpp ssh_trace_test.cpp
    LINK takt_guest_support SQLiteCpp
    PROPERTIES FIXTURES_REQUIRED ssh RESOURCE_LOCK ssh)
add_dependencies(guest_tests takt takt-probe set-tai-offset control-loop)
add_dependencies(ssh_tests takt takt-probe set-tai-offset control-loop)
