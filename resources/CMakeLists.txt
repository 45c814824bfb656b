# The programs look in ../share/taktlab from where they are, in the build as in an install.
foreach(file examples/etf.pcap examples/normal.pcap studies/study-a.json
                plans/etf-against-normal-study-a.toml plans/etf-two-queues.toml
        plans/etf-under-receive-load-study-a.toml plans/loopback.toml plans/loopback-campaign.toml
        plans/margin-finder.toml plans/my-program.toml plans/round-trips-under-load-study-b.toml
        plans/switch-and-responders-study-d.toml plans/three-classes.toml
        plans/worst-case-for-years-study-c.toml)
    configure_file(${file} ${PROJECT_BINARY_DIR}/share/taktlab/${file} COPYONLY)
    cmake_path(GET file PARENT_PATH folder)
    install(FILES ${file} DESTINATION share/taktlab/${folder})
endforeach()

# Each study's plan is also found by the study's name alone.
foreach(name study-a study-a-receive-load study-b study-c study-d)
    file(READ_SYMLINK ${CMAKE_CURRENT_SOURCE_DIR}/plans/${name}.toml plan)
    file(CREATE_LINK ${plan} ${PROJECT_BINARY_DIR}/share/taktlab/plans/${name}.toml SYMBOLIC)
    install(FILES plans/${name}.toml DESTINATION share/taktlab/plans)
endforeach()

# The manual, for the window's Help menu.
set(manual ${PROJECT_BINARY_DIR}/share/doc/taktlab)
file(MAKE_DIRECTORY ${manual})
foreach(part README.md CHANGELOG.md LICENSE docs)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${part} ${manual}/${part} SYMBOLIC)
endforeach()
