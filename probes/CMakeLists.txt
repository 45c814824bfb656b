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

add_executable(takt-probe
    main.c
    base/facts.c
    base/failure.c
    base/host.c
    base/nanos.c
    base/options.c
    base/quantity.c
    base/realtime.c
    base/stop.c
    net/address.c
    net/channel.c
    net/errqueue.c
    net/interface.c
    net/payload.c
    net/sockopt.c
    net/vlan.c
    record/output.c
    record/recorder.c
    record/ring.c
    send/command.c
    send/config.c
    send/loop.c
    send/summary.c)
set_target_properties(takt-probe PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
target_compile_definitions(takt-probe PRIVATE
    _GNU_SOURCE _FILE_OFFSET_BITS=64 _TIME_BITS=64 TAKT_VERSION="${TAKTLAB_VERSION}")
target_link_libraries(takt-probe PRIVATE takt_wire Threads::Threads)
# glibc only warns of a call that a static program cannot make without shared libraries.
target_link_options(takt-probe PRIVATE -static $<$<BOOL:${TAKTLAB_WERROR}>:LINKER:--fatal-warnings>)
taktlab_warnings(takt-probe)
install(TARGETS takt-probe)
