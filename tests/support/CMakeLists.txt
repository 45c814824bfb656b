taktlab_library(takt_test_support
    captures.cpp files.cpp generated_trips.cpp main.cpp process.cpp takt.cpp)
# It makes hundreds of millions of cycles for a benchmark.
set_source_files_properties(generated_trips.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(takt_test_support PUBLIC Catch2::Catch2 nlohmann_json::nlohmann_json)
target_compile_definitions(takt_test_support PUBLIC TAKTLAB_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
# Only this file knows where the checkout is, so that ccache can share the others between clones.
set_source_files_properties(files.cpp PROPERTIES COMPILE_DEFINITIONS
    "TAKTLAB_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";TAKTLAB_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
