taktlab_library(takt_figures
    axis.cpp
    counter_panels.cpp
    deadline_marks.cpp
    draw.cpp
    draw_axis.cpp
    draw_curve.cpp
    drops_figure.cpp
    edits.cpp
    export.cpp
    figure.cpp
    figure_parts.cpp
    grid_figure.cpp
    heat_panel.cpp
    histogram_panel.cpp
    history_figure.cpp
    palette.cpp
    pattern_panels.cpp
    percentile_panel.cpp
    plotted.cpp
    request.cpp
    runs_figure.cpp
    spike_panel.cpp
    stages_panel.cpp
    stored_runs.cpp
    time_panel.cpp)
target_compile_definitions(takt_figures PUBLIC QCUSTOMPLOT_USE_LIBRARY)
target_link_libraries(takt_figures
    PUBLIC takt_workbench Qt6::Widgets Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6
    PRIVATE Qt6::Svg)
