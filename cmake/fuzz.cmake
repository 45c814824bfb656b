# The build of scripts/fuzz. ASan sees what the checks that are left out would, and they take most
# of the compiler's time. The stack's depth would make two runs from one seed differ.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow
    -fno-sanitize=alignment,function,null,object-size,pointer-overflow,vptr)
add_compile_options(${sanitizers} -fno-sanitize-recover=all
    -fsanitize=fuzzer-no-link -fno-sanitize-coverage=stack-depth,indirect-calls
    -O1 -gline-tables-only -ffunction-sections -fdata-sections -w)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})
