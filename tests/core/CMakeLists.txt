taktlab_tests(core_tests LABEL core
    SOURCES
        blame_test.cpp
        campaign_test.cpp
        causes_test.cpp
        device_text_test.cpp
        fates_test.cpp
        grid_test.cpp
        import_labs_test.cpp
        import_tables_test.cpp
        import_text_test.cpp
        import_tools_test.cpp
        measure_again_test.cpp
        model_test.cpp
        network_test.cpp
        patterns_test.cpp
        period_deviation_test.cpp
        plan_keys_test.cpp
        plan_test.cpp
        planted_faults_test.cpp
        private_text_test.cpp
        properties_test.cpp
        recording_import_test.cpp
        round_trip_test.cpp
        samples_test.cpp
        shortcuts_test.cpp
        spill_test.cpp
        tables_test.cpp
        verdict_test.cpp
        workbench_test.cpp
    LINK takt_workbench SQLiteCpp)
# They generate many millions of samples.
set_source_files_properties(patterns_test.cpp spill_test.cpp PROPERTIES COMPILE_OPTIONS -O2)
