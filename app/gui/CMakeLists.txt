taktlab_library(takt_gui
    compare/compare_figure.cpp
    compare/compare_page.cpp
    compare/grid_panel.cpp
    compare/switch_panel.cpp
    compare/table_model.cpp
    figure/figure_dialog.cpp
    figure/figure_form.cpp
    import_dialog.cpp
    lab/findings_view.cpp
    lab/lab_dialogs.cpp
    lab/lab_job.cpp
    lab/lab_page.cpp
    lab/lab_results.cpp
    lab/lab_status.cpp
    lab/live_view.cpp
    lab/plan/device_box.cpp
    lab/plan/device_list.cpp
    lab/plan/field_edits.cpp
    lab/plan/field_row.cpp
    lab/plan/name_picker.cpp
    lab/plan/plan_diagram.cpp
    lab/plan/plan_document.cpp
    lab/plan/plan_editor.cpp
    lab/plan/plan_fields.cpp
    lab/plan/plan_form.cpp
    lab/plan/plan_text_view.cpp
    lab/plan/running_plan.cpp
    lab/program_dialog.cpp
    lab/prompt.cpp
    lab/readiness.cpp
    main_window.cpp
    main_window_files.cpp
    main_window_menus.cpp
    manual.cpp
    monitor/monitor_page.cpp
    network/network_page.cpp
    network/network_tables.cpp
    network/schedule_dialog.cpp
    preferences.cpp
    report/report_page.cpp
    report/saved_figures.cpp
    run/adjust_dialog.cpp
    run/fact_view.cpp
    run/limits_dialog.cpp
    run/run_card.cpp
    run/run_details.cpp
    run/run_page.cpp
    run/run_plots.cpp
    run/verdict_bar.cpp
    runs/analysis_queue.cpp
    runs/run_actions.cpp
    runs/run_catalog.cpp
    runs/run_list.cpp
    runs/run_tree.cpp
    runs/run_tree_view.cpp
    runs/tag_text.cpp
    shared/banner.cpp
    shared/baseline_box.cpp
    shared/figure_view.cpp
    shared/form_dialog.cpp
    shared/icons.cpp
    shared/labels.cpp
    shared/latest_job.cpp
    shared/mailbox.cpp
    shared/plot_pointer.cpp
    shared/plot_reading.cpp
    shared/run_facts.cpp
    shared/save_dialog.cpp
    shared/table_actions.cpp
    shared/table_view.cpp
    shared/window_context.cpp
    shared/window_words.cpp
    task_bar.cpp
    welcome/welcome_page.cpp)
set_target_properties(takt_gui PROPERTIES AUTOMOC ON)
target_link_libraries(takt_gui PUBLIC takt_report PRIVATE Qt6::Svg)

taktlab_program(taktlab main.cpp)
qt_add_resources(taktlab icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/icons/taktlab.svg)
target_link_libraries(taktlab PRIVATE takt_gui)
target_compile_definitions(takt_gui PUBLIC TAKTLAB_VERSION="${PROJECT_VERSION}")
install(TARGETS taktlab)
taktlab_optimise_less(takt_gui -O1)
