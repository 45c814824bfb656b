# An ordinary build has these too, unbuilt, so that the linter knows their flags.
add_library(takt_probe_fuzz_targets OBJECT EXCLUDE_FROM_ALL
    entry.c guard_targets.c network_targets.c options_target.c stand_ins.c)
target_compile_definitions(takt_probe_fuzz_targets PRIVATE
    $<TARGET_PROPERTY:takt_probe_objects,COMPILE_DEFINITIONS>)
target_include_directories(takt_probe_fuzz_targets PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(takt_probe_fuzz_targets PUBLIC takt_wire Threads::Threads)
taktlab_warnings(takt_probe_fuzz_targets)
if(NOT TAKTLAB_FUZZ)
    return()
endif()

add_executable(takt-probe-fuzz "$<FILTER:$<TARGET_OBJECTS:takt_probe_objects>,EXCLUDE,/main[.]c>")
target_link_libraries(takt-probe-fuzz PRIVATE takt_probe_fuzz_targets)
# Each of these gives way to its namesake in stand_ins.c.
set(replaced socket send recv recvmsg sendmsg fsync
    nanos_now process_start process_reap recorder_add stop_requested)
list(TRANSFORM replaced PREPEND LINKER:--wrap=)
target_link_options(takt-probe-fuzz PRIVATE -fsanitize=fuzzer ${replaced})
