taktlab_script_test(install "a moved install runs a plan and exports a figure" first-run prefix)
taktlab_script_test(install "the package runs a plan and exports a figure" first-run package)
taktlab_script_test(install "a clone's install runs a plan and exports a figure" first-run clone)
taktlab_script_test(install "the desktop knows the program and its files" desktop)
taktlab_script_test(install "manual pages and completion have every option" help)
taktlab_script_test(install "tshark reads the probe's frames with the dissector" dissector)
taktlab_script_test(install "live capture without root works as documented" capture-rights)
# It builds everything anew where ccache has nothing.
set_tests_properties("install: a clone's install runs a plan and exports a figure"
    PROPERTIES TIMEOUT 1800)
