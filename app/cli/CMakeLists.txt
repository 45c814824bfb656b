taktlab_program(takt
    adjust.cpp
    analyze.cpp
    attach.cpp
    check.cpp
    command.cpp
    compare.cpp
    delay.cpp
    delete.cpp
    doctor.cpp
    example.cpp
    export.cpp
    extract.cpp
    figures.cpp
    gates.cpp
    history.cpp
    history_files.cpp
    import.cpp
    json/comparisons.cpp
    json/gates.cpp
    json/lab.cpp
    json/runs.cpp
    lab_session.cpp
    list.cpp
    main.cpp
    margin.cpp
    monitor.cpp
    off_screen.cpp
    plot.cpp
    preview.cpp
    refresh.cpp
    rename.cpp
    report.cpp
    restore.cpp
    run.cpp
    shared_options.cpp
    show.cpp
    stability.cpp
    switch_cost.cpp
    tag.cpp
    text_output.cpp
    verdicts.cpp
    watch.cpp)
target_compile_definitions(takt PRIVATE TAKTLAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(takt PRIVATE takt_report CLI11::CLI11)
install(TARGETS takt)
taktlab_compile_by_folder(takt)
taktlab_optimise_less(takt -O1)
