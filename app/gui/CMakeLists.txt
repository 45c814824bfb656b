taktlab_library(takt_gui
    compare/compare_page.cpp
    compare/grid_panel.cpp
    compare/switch_panel.cpp
    compare/table_model.cpp
    import_dialog.cpp
    importer.cpp
    lab/findings_view.cpp
    lab/lab_dialogs.cpp
    lab/lab_job.cpp
    lab/lab_page.cpp
    lab/lab_results.cpp
    lab/lab_status.cpp
    lab/live_view.cpp
    lab/plan/device_list.cpp
    lab/plan/field_row.cpp
    lab/plan/plan_document.cpp
    lab/plan/plan_editor.cpp
    lab/plan/plan_fields.cpp
    lab/plan/plan_form.cpp
    lab/plan/plan_text_view.cpp
    lab/prompt.cpp
    lab/readiness.cpp
    main_window.cpp
    main_window_menus.cpp
    run/fact_view.cpp
    run/run_details.cpp
    run/run_page.cpp
    runs/run_list_model.cpp
    runs/run_list_view.cpp
    shared/banner.cpp
    shared/export_dialog.cpp
    shared/figure_view.cpp
    shared/form_dialog.cpp
    shared/labels.cpp
    shared/latest_job.cpp
    shared/run_facts.cpp
    shared/table_view.cpp
    welcome/welcome_page.cpp)
set_target_properties(takt_gui PROPERTIES AUTOMOC ON)
target_link_libraries(takt_gui PUBLIC takt_figures)

taktlab_program(taktlab main.cpp)
qt_add_resources(taktlab icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/icons/taktlab.svg)
target_link_libraries(taktlab PRIVATE takt_gui)
target_compile_definitions(takt_gui PUBLIC TAKTLAB_VERSION="${PROJECT_VERSION}")
install(TARGETS taktlab)
