# One static probe for each CPU that a device may have, in share/taktlab/probes. A CMake project
# has one C compiler, so each foreign probe is a build of probes/ on its own. They are stripped,
# as a plan uploads one each time.
include(ExternalProject)

set(cross_probe_folder ${PROJECT_BINARY_DIR}/share/taktlab/probes)
file(MAKE_DIRECTORY ${cross_probe_folder})
add_custom_target(cross-probes ALL)

function(taktlab_cross_probe cpu native_pattern triplet debian_cpu)
    set(probe ${cross_probe_folder}/takt-probe-${cpu})
    install(PROGRAMS ${probe} DESTINATION ${CMAKE_INSTALL_DATADIR}/taktlab/probes)
    if(CMAKE_SYSTEM_PROCESSOR MATCHES "${native_pattern}")
        add_custom_command(OUTPUT ${probe} DEPENDS takt-probe
            COMMAND ${CMAKE_STRIP} -o ${probe} $<TARGET_FILE:takt-probe>)
        add_custom_target(cross-probe-${cpu} DEPENDS ${probe})
        add_dependencies(cross-probes cross-probe-${cpu})
        return()
    endif()

    string(TOUPPER TAKTLAB_CC_${cpu} compiler)
    string(REPLACE "_" "-" package gcc-${triplet})
    set(remedy "Try `apt install ${package} libc6-dev-${debian_cpu}-cross`, or set ${compiler}.")
    find_program(${compiler} ${triplet}-gcc DOC "The C compiler of the ${cpu} probe")
    if(NOT ${compiler})
        message(FATAL_ERROR "The ${cpu} probe needs ${triplet}-gcc. ${remedy}")
    endif()
    # Debian's compiler only recommends its C library.
    execute_process(COMMAND ${${compiler}} -print-file-name=libc.a
        OUTPUT_VARIABLE libc OUTPUT_STRIP_TRAILING_WHITESPACE)
    if(NOT IS_ABSOLUTE "${libc}")
        message(FATAL_ERROR "The ${cpu} probe needs a static C library. ${remedy}")
    endif()

    set(folder ${PROJECT_BINARY_DIR}/cross/${cpu})
    ExternalProject_Add(cross-probe-${cpu}
        SOURCE_DIR ${PROJECT_SOURCE_DIR}/probes
        PREFIX ${folder}
        BINARY_DIR ${folder}/build
        CMAKE_ARGS
            -DCMAKE_SYSTEM_NAME=Linux
            -DCMAKE_SYSTEM_PROCESSOR=${cpu}
            -DCMAKE_C_COMPILER=${${compiler}}
            -DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}
            # CFLAGS and LDFLAGS from the environment are for this machine's CPU.
            -DCMAKE_C_FLAGS=
            -DCMAKE_EXE_LINKER_FLAGS=-s
            -DTAKTLAB_WERROR=${TAKTLAB_WERROR}
        BUILD_ALWAYS ON
        INSTALL_COMMAND ${CMAKE_COMMAND} -E copy_if_different <BINARY_DIR>/bin/takt-probe ${probe}
        EXCLUDE_FROM_ALL ON)
    add_dependencies(cross-probes cross-probe-${cpu})
endfunction()

taktlab_cross_probe(x86_64 "^(x86_64|AMD64)$" x86_64-linux-gnu amd64)
taktlab_cross_probe(arm64 "^(aarch64|arm64)$" aarch64-linux-gnu arm64)
taktlab_cross_probe(armv7 "^armv7" arm-linux-gnueabihf armhf)
