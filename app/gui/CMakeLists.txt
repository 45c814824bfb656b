taktlab_library(takt_gui
    compare/compare_page.cpp
    compare/table_model.cpp
    import_dialog.cpp
    importer.cpp
    main_window.cpp
    run/fact_view.cpp
    run/run_page.cpp
    runs/run_list_model.cpp
    runs/run_list_view.cpp
    shared/banner.cpp
    shared/export_dialog.cpp
    shared/figure_view.cpp
    shared/labels.cpp
    shared/latest_job.cpp
    welcome/welcome_page.cpp)
set_target_properties(takt_gui PROPERTIES AUTOMOC ON)
target_link_libraries(takt_gui PUBLIC takt_figures)

taktlab_program(taktlab main.cpp)
qt_add_resources(taktlab icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/icons/taktlab.svg)
target_link_libraries(taktlab PRIVATE takt_gui)
target_compile_definitions(takt_gui PUBLIC TAKTLAB_VERSION="${PROJECT_VERSION}")
install(TARGETS taktlab)
