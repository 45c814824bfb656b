taktlab_library(takt_figures
    axis.cpp
    counter_panels.cpp
    deadline_marks.cpp
    history_figure.cpp
    pattern_panels.cpp
    spike_panel.cpp
    draw.cpp
    draw_axis.cpp
    draw_curve.cpp
    drops_figure.cpp
    edits.cpp
    export.cpp
    figure.cpp
    heat_panel.cpp
    histogram_panel.cpp
    palette.cpp
    percentile_panel.cpp
    plotted.cpp
    request.cpp
    stages_panel.cpp
    time_panel.cpp)
target_compile_definitions(takt_figures PUBLIC QCUSTOMPLOT_USE_LIBRARY)
target_link_libraries(takt_figures
    PUBLIC takt_workbench Qt6::Widgets Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6
    PRIVATE Qt6::Svg)
