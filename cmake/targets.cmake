# What every C++ target has in common. Headers are included by their path from the project's root.
function(taktlab_configure target)
    taktlab_warnings(${target})
    target_include_directories(${target} PRIVATE ${Taktlab_SOURCE_DIR})
    if(TAKTLAB_SANITIZERS)
        target_compile_options(${target} PRIVATE
            -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
            -fno-omit-frame-pointer)
        target_compile_definitions(${target} PRIVATE _GLIBCXX_ASSERTIONS)
        target_link_options(${target} PRIVATE -fsanitize=address,undefined)
    endif()
endfunction()

function(taktlab_library target)
    add_library(${target} STATIC ${ARGN})
    taktlab_configure(${target})
endfunction()

function(taktlab_program target)
    add_executable(${target} ${ARGN})
    taktlab_configure(${target})
    # They may be given the right to capture.
    target_link_options(${target} PRIVATE LINKER:-z,relro,-z,now)
endfunction()

# For code that no sample passes through, where optimising would only lengthen the build.
function(taktlab_optimise_less target level)
    target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
endfunction()
