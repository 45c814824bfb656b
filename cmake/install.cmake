# What an install has beside the programs, the probes and the plans.
install(FILES resources/desktop/taktlab.desktop DESTINATION share/applications)
install(FILES resources/desktop/taktlab.xml DESTINATION share/mime/packages)
install(FILES resources/icons/taktlab.svg DESTINATION share/icons/hicolor/scalable/apps)
install(FILES README.md CHANGELOG.md LICENSE resources/copyright DESTINATION share/doc/taktlab)
install(DIRECTORY docs DESTINATION share/doc/taktlab)
# bash looks for a completion by the command's name.
foreach(program takt takt-probe taktlab)
    install(FILES resources/completion/takt RENAME ${program}
        DESTINATION share/bash-completion/completions)
endforeach()

install(CODE "
    set(source \"${PROJECT_SOURCE_DIR}\")
    set(programs \"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\")
    set(architecture \"${CMAKE_LIBRARY_ARCHITECTURE}\")")
install(SCRIPT cmake/install-by-prefix.cmake)

# A package without them could not serve every device.
if(TAKTLAB_CROSS_PROBES)
    include(cmake/package.cmake)
endif()
