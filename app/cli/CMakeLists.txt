taktlab_program(takt
    analyze.cpp
    command.cpp
    compare.cpp
    example.cpp
    import.cpp
    json_output.cpp
    list.cpp
    main.cpp
    plot.cpp
    shared_options.cpp
    show.cpp
    text_output.cpp)
target_compile_definitions(takt PRIVATE TAKTLAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(takt PRIVATE takt_figures CLI11::CLI11)
install(TARGETS takt)
