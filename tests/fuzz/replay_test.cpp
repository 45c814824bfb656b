// The seeds, and the inputs that once found a fault, without sanitizers. scripts/fuzz has those.
#include "tests/fuzz/targets.h"
#include "tests/support/catch.h"
#include "tests/support/files.h"

using namespace takt;

TEST_CASE("every kept input is read or refused, and gives no impossible figure") {
    namespace fs = std::filesystem;
    const fs::path inputs = test::sourceDir() / "tests/fuzz/inputs";
    for (const fs::directory_entry& folder : fs::directory_iterator(inputs)) {
        fuzz::Target* target = fuzz::targets().at(folder.path().filename());
        for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
            const fs::path& path = entry.path();
            CAPTURE(path);
            bool read = false;
            CHECK_NOTHROW(read = fuzz::accepted([&] { target(test::readFile(path)); }));
            // A seed that is refused leads the fuzzer nowhere.
            CHECK((read || path.filename().string().starts_with("found-")));
        }
    }
}
