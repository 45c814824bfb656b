taktlab_program(takt
    analyze.cpp
    attach.cpp
    command.cpp
    compare.cpp
    doctor.cpp
    example.cpp
    import.cpp
    json_output.cpp
    lab_session.cpp
    list.cpp
    main.cpp
    margin.cpp
    plot.cpp
    restore.cpp
    run.cpp
    shared_options.cpp
    show.cpp
    switch_cost.cpp
    text_output.cpp
    watch.cpp)
target_compile_definitions(takt PRIVATE TAKTLAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(takt PRIVATE takt_figures CLI11::CLI11)
install(TARGETS takt)
