add_subdirectory(probe)

set(targets capture_targets.cpp device_targets.cpp file_targets.cpp sound_run.cpp targets.cpp
    text_targets.cpp workspace_target.cpp)

if(NOT TAKTLAB_FUZZ)
    taktlab_tests(fuzz_tests LABEL fuzz SOURCES ${targets} replay_test.cpp LINK takt_workbench)
    # So that the linter knows its flags.
    taktlab_library(takt_fuzz_entry EXCLUDE_FROM_ALL entry.cpp)
    return()
endif()

# Of the lab and the workbench, only the files that parse: the rest would double the build's time.
# The linker drops those of their functions that would need it.
set(parsers
    lab/device/command.cpp lab/device/guard_messages.cpp lab/device/link_state.cpp
    lab/device/proc_files.cpp lab/load/iperf.cpp lab/plan/plan.cpp lab/plan/plan_edit.cpp
    lab/plan/plan_keys.cpp lab/plan/plan_parts.cpp lab/plan/read_load.cpp lab/plan/read_plan.cpp
    lab/plan/read_observe.cpp lab/plan/read_test.cpp lab/plan/read_tuning.cpp
    lab/plan/read_watching.cpp
    lab/plan/schedule.cpp lab/plan/section.cpp lab/plan/sweep.cpp lab/plan/toml_layout.cpp
    lab/run/frame_receiver.cpp lab/tuning/clock_sync.cpp lab/tuning/ethtool.cpp
    lab/tuning/qdisc_tree.cpp lab/tuning/sync_log.cpp workbench/run_search.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/core/)
taktlab_program(takt-fuzz entry.cpp ${targets} ${parsers})
target_link_libraries(takt-fuzz PRIVATE takt_import takt_wire Qt6::Core tomlplusplus::tomlplusplus)
target_link_options(takt-fuzz PRIVATE -fsanitize=fuzzer LINKER:--gc-sections,-z,start-stop-gc)
