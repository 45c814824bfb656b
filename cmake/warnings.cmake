include_guard(GLOBAL)

# Off for users, so that a newer compiler's new warning does not stop their build. CI turns it on.
option(TAKTLAB_WERROR "Treat compiler warnings as errors" OFF)

function(taktlab_warnings target)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wformat=2 -Wundef
        -Wimplicit-fallthrough
        "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes;-Wvla>"
        # Designated initialisers leave out members that have defaults, which GCC 12 warns of.
        "$<$<COMPILE_LANGUAGE:CXX>:-Wold-style-cast;-Wnon-virtual-dtor;-Wno-missing-field-initializers>"
        $<$<BOOL:${TAKTLAB_WERROR}>:-Werror>)
    # GCC 12 sees overlapping copies in plain std::string concatenation, where there are none.
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
        target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
    endif()
endfunction()
