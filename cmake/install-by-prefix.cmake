# Runs at install time, because `cmake --install --prefix` decides what these files say and where
# they go. It writes nothing into the build, which `sudo` would leave to root.
cmake_policy(VERSION 3.22)
cmake_path(ABSOLUTE_PATH CMAKE_INSTALL_PREFIX NORMALIZE)
string(REGEX REPLACE "/$" "" CMAKE_INSTALL_PREFIX "${CMAKE_INSTALL_PREFIX}")

function(install_text path text)
    set(file "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${path}")
    message(STATUS "Installing: ${file}")
    string(CONFIGURE "${text}" text @ONLY)
    file(WRITE "${file}" "${text}")
    file(CHMOD "${file}" PERMISSIONS OWNER_READ OWNER_WRITE GROUP_READ WORLD_READ)
    list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/${path}")
    set(CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_MANIFEST_FILES}" PARENT_SCOPE)
endfunction()

macro(install_man_page program summary)
    execute_process(COMMAND "${source}/cmake/man-page" "${programs}/${program}" "${summary}"
        OUTPUT_VARIABLE page COMMAND_ERROR_IS_FATAL ANY)
    install_text(share/man/man1/${program}.1 "${page}")
endmacro()

install_man_page(takt "measure whether network frames are sent on time")
install_man_page(taktlab "desktop workbench for network timing")
install_man_page(takt-probe "send, receive and time frames on a device under test")

file(READ "${source}/resources/systemd/taktlab-monitor@.service.in" unit)
install_text(share/systemd/user/taktlab-monitor@.service "${unit}")

# Debian's Wireshark looks under /usr/lib/ARCHITECTURE, and under ~/.local/lib.
set(plugins lib/wireshark/plugins)
if(CMAKE_INSTALL_PREFIX STREQUAL "/usr" AND architecture)
    set(plugins lib/${architecture}/wireshark/plugins)
endif()
file(INSTALL "${source}/resources/wireshark/takt.lua" DESTINATION "${CMAKE_INSTALL_PREFIX}/${plugins}")
