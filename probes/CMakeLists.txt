# Builds alone too, with only a C compiler: cmake -S probes -B FOLDER
cmake_minimum_required(VERSION 3.22)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    include(../cmake/version.cmake)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug")
    project(TaktProbe VERSION ${TAKTLAB_VERSION} LANGUAGES C)
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
include(GNUInstallDirs)
include(../cmake/warnings.cmake)
find_package(Threads REQUIRED)

add_library(takt_wire INTERFACE)
target_include_directories(takt_wire INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})

# Apart from the program, as a test links them again with its own watchers.
add_library(takt_probe_objects OBJECT
    main.c
    base/clock_step.c
    base/facts.c
    base/failure.c
    base/host.c
    base/nanos.c
    base/options.c
    base/period.c
    base/quantity.c
    base/realtime.c
    base/schedule.c
    base/start.c
    base/stop.c
    base/summary.c
    base/thread.c
    echo/command.c
    echo/config.c
    echo/loop.c
    guard/child.c
    guard/claim.c
    guard/command.c
    guard/events.c
    guard/journal.c
    guard/link.c
    guard/process.c
    guard/queue.c
    guard/requests.c
    guard/step.c
    guard/undo.c
    guard/watcher.c
    launch/command.c
    net/address.c
    net/backlog.c
    net/channel.c
    net/errqueue.c
    net/hwstamps.c
    net/interface.c
    net/listener.c
    net/netlink.c
    net/nic.c
    net/payload.c
    net/sockopt.c
    net/stamps.c
    net/tickets.c
    net/vlan.c
    net/warmup.c
    observe/changes.c
    observe/command.c
    observe/headers.c
    observe/keeper.c
    observe/tap.c
    observe/trigger.c
    receive/command.c
    receive/config.c
    record/output.c
    record/recorder.c
    record/ring.c
    record/session.c
    round_trip/command.c
    round_trip/config.c
    round_trip/replies.c
    round_trip/requests.c
    round_trip/summary.c
    round_trip/tally.c
    send/account.c
    send/command.c
    send/config.c
    send/loop.c
    send/summary.c
    trace/counters.c
    trace/pages.c
    trace/qdisc_drops.c
    trace/spike.c
    tune/clocks.c
    tune/cpu_latency.c
    tune/date.c
    tune/discipline.c
    tune/link_state.c
    tune/phc.c
    wakeup/command.c)
set_target_properties(takt_probe_objects PROPERTIES
    C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
target_compile_definitions(takt_probe_objects PRIVATE
    _GNU_SOURCE _FILE_OFFSET_BITS=64 _TIME_BITS=64 TAKT_VERSION="${TAKTLAB_VERSION}")
target_link_libraries(takt_probe_objects PUBLIC takt_wire Threads::Threads)
taktlab_warnings(takt_probe_objects)

add_executable(takt-probe)
target_link_libraries(takt-probe PRIVATE takt_probe_objects)
# glibc only warns of a call that a static program cannot make without shared libraries.
target_link_options(takt-probe PRIVATE -static $<$<BOOL:${TAKTLAB_WERROR}>:LINKER:--fatal-warnings>)

install(TARGETS takt-probe)
