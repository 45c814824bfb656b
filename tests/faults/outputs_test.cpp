#include "tests/faults/support/fault_lab.h"
#include "tests/support/captures.h"

using namespace takt::test;
namespace fs = std::filesystem;

namespace {

struct Outputs : Stocked {
    /// Each writer is sent to the file by a link that has the ending which it wants.
    void checkKept(const std::string& precious, const std::string& what) const {
        const std::string before = fs::exists(precious) ? readFile(precious) : "none";
        const std::vector<std::pair<Words, std::string>> writers{
            {{"check", "1", "--limit", "max<=1ms", "--junit"}, "out.xml"},
            {{"history", "--prometheus"}, "out.prom"},
            {{"history", "--html"}, "out.html"},
            {{"export", "1", "-o"}, "out.csv"},
            {{"plot", "1", "-o"}, "out.svg"},
            {{"report", "1", "-o"}, "out.pdf"},
            {{"extract", "1", "-o"}, "out.pcap"}};
        for (const auto& [words, name] : writers) {
            CAPTURE(precious, words);
            fs::create_symlink(precious, path(name));
            const Finished refused = run(words + Words{path(name)});
            CHECK(refused.status == 2);
            CHECK_THAT(refused.err, contains("Will not write over") && contains(what));
            fs::remove(path(name));
        }
        CHECK((before == (fs::exists(precious) ? readFile(precious) : "none")));
    }
};

} // namespace

TEST_CASE_METHOD(Outputs, "no output replaces a workspace, or a file that belongs to one") {
    checkKept(workspace(), "a workspace");
    checkKept(file("another", readFile(workspace())), "a workspace");
    checkKept(file("cut short", readFile(workspace()).substr(0, 5000)), "a workspace");
    checkKept(workspace() + "-wal", "a part of a workspace");
    checkKept(path("another-shm"), "a part of a workspace");
    checkWorkspace();
}

TEST_CASE_METHOD(Outputs, "no output replaces a plan, whatever its name") {
    checkKept(file("plan.txt", readFile(plan("count = 1"))), "a plan");
    checkKept(file("half written.toml", "name = "), "a plan");
}

TEST_CASE_METHOD(Outputs, "no output replaces a file that a run was read from") {
    const std::string csv = file("own.csv", "rtt_us\n1\n2\n3\n");
    json({"import", csv});
    checkKept(csv, "the source of a run");
    json({"delete", "own"});
    fs::create_directory(path("folder"));
    fs::create_hard_link(csv, path("hard.csv"));
    for (const char* spelling : {"folder/../own.csv", "hard.csv"}) {
        CHECK(run({"export", "1", "-o", path(spelling)}).status == 2);
    }

    const Records frames = narrowRecords(100);
    const std::string first = file("first", pcapFile({frames.begin(), frames.begin() + 50}));
    const std::string second = file("second", pcapFile({frames.begin() + 50, frames.end()}));
    json({"import", first, second, "--join", "all"});
    checkKept(second, "the source of a run");
    const std::string later = file("later", pcapFile(frames));
    json({"delay", capture, later, "--name", "delay", "--store"});
    CHECK(run({"history", "--prometheus", later}).status == 2);
}

TEST_CASE_METHOD(Outputs, "an output is refused before the run, and an earlier one is replaced") {
    for (const std::string& precious : {capture, plan("count = 1")}) {
        const Finished refused =
            runProgram(programPath("takt"),
                       {"run", path("plan.toml"), "--junit", precious, "--workspace", workspace()});
        CHECK(refused.status == 2);
        CHECK_THAT(refused.err, !contains("connecting"));
    }
    // The workspace is not there yet.
    CHECK(runProgram(programPath("takt"),
                     {"run", path("plan.toml"), "--junit", path("new"), "--workspace", path("new")})
              .status == 2);
    for (const char* earlier : {"", "x", "an earlier result\n"}) {
        json({"export", "1", "-o", file("samples.csv", earlier)});
    }
    checkWorkspace();
}
