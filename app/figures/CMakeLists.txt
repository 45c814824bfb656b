taktlab_library(takt_figures
    deadline_marks.cpp
    draw.cpp
    drops_figure.cpp
    export.cpp
    figure.cpp
    histogram_panel.cpp
    palette.cpp
    percentile_panel.cpp
    plotted.cpp
    time_panel.cpp)
target_compile_definitions(takt_figures PUBLIC QCUSTOMPLOT_USE_LIBRARY)
target_link_libraries(takt_figures
    PUBLIC takt_workbench Qt6::Widgets Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6
    PRIVATE Qt6::Svg)
