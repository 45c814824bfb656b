taktlab_library(takt_test_support captures.cpp files.cpp main.cpp process.cpp takt.cpp)
target_link_libraries(takt_test_support
    PUBLIC Catch2::Catch2 nlohmann_json::nlohmann_json
    PRIVATE Qt6::Core)
target_compile_definitions(takt_test_support PUBLIC TAKTLAB_CATCH_MAJOR=${Catch2_VERSION_MAJOR})
# Only this file knows where the checkout is, so that ccache can share the others between clones.
set_source_files_properties(files.cpp PROPERTIES COMPILE_DEFINITIONS
    "TAKTLAB_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";TAKTLAB_BINARY_DIR=\"${PROJECT_BINARY_DIR}\"")
