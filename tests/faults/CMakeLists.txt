add_library(kill-at-write MODULE support/kill_at_write.c)
taktlab_warnings(kill-at-write)
target_link_libraries(kill-at-write PRIVATE ${CMAKE_DL_LIBS})

add_library(network-disk MODULE support/network_disk.c)
taktlab_warnings(network-disk)
set_target_properties(kill-at-write network-disk PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

taktlab_tests(fault_tests LABEL faults
    SOURCES
        support/fault_lab.cpp
        damage_test.cpp
        device_test.cpp
        disk_test.cpp
        format_1_test.cpp
        format_2_test.cpp
        kill_test.cpp
        outputs_test.cpp
        rescue_test.cpp
        safety_test.cpp
        sending_test.cpp
    LINK takt_probe_support SQLiteCpp)
add_dependencies(fault_tests takt takt-probe kill-at-write network-disk)
