// next-format WORKSPACE: migrates it by two made-up steps after the real ones, as a later Taktlab
// would by its own. They rebuild the table of samples, and leave its rows as they were.
#include "core/store/schema.h"

#include <cstdio>
#include <vector>

int main(int argc, char** argv) {
    try {
        std::vector<const char*> steps(takt::migrations().begin(), takt::migrations().end());
        steps.push_back("CREATE TABLE moved AS SELECT * FROM chunks; DELETE FROM chunks");
        steps.push_back("INSERT INTO chunks SELECT * FROM moved; DROP TABLE moved; "
                        "CREATE TABLE novelty (x)");
        SQLite::Database database(argc == 2 ? argv[1] : "", SQLite::OPEN_READWRITE);
        takt::migrate(database, steps);
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
