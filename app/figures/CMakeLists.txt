taktlab_library(takt_figures
    axis.cpp
    drawing/deadline_marks.cpp
    drawing/draw.cpp
    drawing/draw_axis.cpp
    drawing/draw_curve.cpp
    drawing/draw_rows.cpp
    drawing/export.cpp
    edits.cpp
    figure.cpp
    layouts/drops_figure.cpp
    layouts/figure_parts.cpp
    layouts/grid_figure.cpp
    layouts/history_figure.cpp
    layouts/runs_figure.cpp
    network/cycle_figure.cpp
    network/gates_figure.cpp
    network/lanes.cpp
    network/timeline_figure.cpp
    palette.cpp
    panels/counter_panels.cpp
    panels/heat_panel.cpp
    panels/histogram_panel.cpp
    panels/pattern_panels.cpp
    panels/percentile_panel.cpp
    panels/plotted.cpp
    panels/spike_panel.cpp
    panels/stability_panel.cpp
    panels/stages_panel.cpp
    panels/time_panel.cpp
    plot_kinds.cpp
    request.cpp
    stored_runs.cpp)
target_compile_definitions(takt_figures PUBLIC QCUSTOMPLOT_USE_LIBRARY)
target_link_libraries(takt_figures
    PUBLIC takt_workbench Qt6::Widgets Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6
    PRIVATE Qt6::Svg)
