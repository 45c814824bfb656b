taktlab_tests(core_tests LABEL core
    SOURCES
        fates_test.cpp model_test.cpp period_deviation_test.cpp plan_test.cpp samples_test.cpp
        tables_test.cpp workbench_test.cpp
    LINK takt_workbench SQLiteCpp)
