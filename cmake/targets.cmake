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
    elseif(TAKTLAB_THREAD_SANITIZER)
        target_compile_options(${target} PRIVATE -fsanitize=thread)
        target_link_options(${target} PRIVATE -fsanitize=thread)
    endif()
endfunction()

# Each folder's C++ files are compiled as one, as their headers would otherwise take most of the
# time. So a name in an unnamed namespace must be the only one of its folder:
# scripts/private-names checks that.
function(taktlab_compile_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${TAKTLAB_UNITY} UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source ${sources})
        cmake_path(GET source PARENT_PATH folder)
        string(MAKE_C_IDENTIFIER "all_${folder}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

function(taktlab_library target)
    add_library(${target} STATIC ${ARGN})
    taktlab_configure(${target})
    taktlab_compile_by_folder(${target})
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
