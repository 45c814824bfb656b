# The .deb that scripts/package makes.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME taktlab)
set(CPACK_PACKAGE_CONTACT "The Taktlab project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench that measures network timing")
set(CPACK_PACKAGE_DESCRIPTION [[
Taktlab tunes Linux devices over ssh, sends frames with a small probe, and
measures period deviation and round trips to the nanosecond. It reads captures
and other tools' results too, and makes tables and figures of them all.]])
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
# So that the files which name the prefix get /usr, and not the folder where the package is made.
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/install-for-package.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION net)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What Qt loads as it runs, which no program's list of libraries shows.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openssh-client, fonts-droid-fallback, libcap2-bin")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "wireshark, iproute2, ethtool, linuxptp, iperf3, stress, tcpdump")
include(CPack)
