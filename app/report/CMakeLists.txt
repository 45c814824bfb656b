taktlab_library(takt_report figures.cpp front.cpp history_report.cpp html.cpp pdf.cpp report.cpp
    summary.cpp)
target_compile_definitions(takt_report PRIVATE TAKTLAB_VERSION="${PROJECT_VERSION}")
target_link_libraries(takt_report PUBLIC takt_figures)
taktlab_optimise_less(takt_report -O1)
