# What only the .deb has. CPack runs this on the installed tree, just before it packs that.
cmake_policy(VERSION 3.22)
set(share "${CPACK_TEMPORARY_DIRECTORY}/usr/share")

file(GLOB pages "${share}/man/man1/*.1")
execute_process(COMMAND gzip --best --no-name ${pages} COMMAND_ERROR_IS_FATAL ANY)

# These libraries are compiled into the programs, and their licences ask that the notice goes along.
foreach(library libcli11-dev libsqlitecpp-dev nlohmann-json3-dev)
    configure_file(/usr/share/doc/${library}/copyright "${share}/doc/taktlab/notices/${library}"
        COPYONLY NO_SOURCE_PERMISSIONS)
endforeach()

configure_file("${CMAKE_CURRENT_LIST_DIR}/../resources/lintian-overrides"
    "${share}/lintian/overrides/taktlab" COPYONLY NO_SOURCE_PERMISSIONS)
