# The programs look in ../share/taktlab from where they are, in the build as in an install.
foreach(file examples/etf.pcap examples/normal.pcap studies/study-a.json
        plans/etf-two-queues.toml plans/loopback.toml plans/loopback-campaign.toml
        plans/margin-finder.toml plans/study-a.toml plans/study-a-receive-load.toml
        plans/study-b.toml plans/study-c.toml plans/study-d.toml plans/three-classes.toml)
    configure_file(${file} ${PROJECT_BINARY_DIR}/share/taktlab/${file} COPYONLY)
    cmake_path(GET file PARENT_PATH folder)
    install(FILES ${file} DESTINATION share/taktlab/${folder})
endforeach()

# The manual, for the window's Help menu.
set(manual ${PROJECT_BINARY_DIR}/share/doc/taktlab)
file(MAKE_DIRECTORY ${manual})
foreach(part README.md CHANGELOG.md LICENSE docs)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${part} ${manual}/${part} SYMBOLIC)
endforeach()
