taktlab_script_test(docs "the manual's commands run" commands)
taktlab_script_test(docs "what the manual names is there" references)
taktlab_script_test(docs "each folder includes only what the architecture gives it" layers)
