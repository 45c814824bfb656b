// Stand-ins for ssh run the device's commands on this machine. Text that became syntax would make a
// file in the test's own /run.
#include "tests/faults/support/fault_lab.h"

#include <csignal>

using namespace takt::test;
namespace fs = std::filesystem;

namespace {

const std::string syntax = R"(a';touch marker;'"$(touch marker)`touch marker`;touch marker #)";

struct Safety : FaultLab {
    Safety() {
        if (isPrivate) {
            fs::current_path("/run");
            standIn("ssh", R"(printf '%s\n' "$@" > /run/ssh-arguments
                for command; do :; done
                exec sh -c "$command")");
        }
    }
    static bool marked() { return fs::exists("/run/marker"); }

    std::string simplePlan(const std::string& more = "", const std::string& host = "board") const {
        return file("plan.toml",
                    "name = 'trial'\ndevices.here.ssh = '" + host + "'\n" + more +
                        "\n[test]\nkind = 'wakeup'\nsender = 'here'\nperiod = '1ms'\ncount = 5");
    }
};

} // namespace

TEST_CASE_METHOD(Safety, "no text of a plan or a file's name is read by a shell") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    standIn("stress", R"(printf '%s ' "$@" > /run/stress-arguments; exec sleep 60)");
    std::string toml = R"(name = @
        ask = @
        devices.@ = { ssh = "board" }
        test = { kind = "round-trip", client = @, server = @, address = "127.0.0.1:7788", period = "1ms", count = 5 }
        streams.@ = {}
        configurations.@ = {}
        loads.@.stress = { on = @, options = @ })";
    for (std::size_t at = 0; (at = toml.find('@', at)) != std::string::npos;) {
        toml.replace(at, 1, Json(syntax).dump());
    }
    const std::string name = file("$(touch marker);`touch marker`'.toml", toml);
    const Finished rehearsed = run({"run", name, "--dry-run"});
    REQUIRE(rehearsed.status == 0);
    CHECK(runProgram("sh", {"-c", R"(echo | "$@")", "sh", programPath("takt"), "run", name,
                            "--workspace", workspace()})
              .status == 0);
    CHECK(readFile("/run/stress-arguments") == syntax + " ");
    CHECK_THAT(readFile("/run/ssh-arguments"), !contains("marker"));
    json({"doctor", name});
    json({"restore", name});
    json({"import", file("$(touch marker).pcap", readFile(capture))});
    json({"export", "3", "-o", path("`touch marker`.csv")});
    // The echo server too has ended with its run.
    checkDevice();

    // A dry run's commands may be pasted into a shell.
    standIn("stress", R"(printf '%s ' "$@" > /run/pasted-arguments)");
    runProgram("sh", {"-c", rehearsed.out + "\nwait"});
    CHECK(readFile("/run/pasted-arguments") == syntax + " ");
    CHECK_FALSE(marked());
}

TEST_CASE_METHOD(Safety, "a host that could be an option, syntax or a password never reaches ssh") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    for (const std::string host :
         {"-oProxyCommand=x", "-V", "root@-V", "ssh://-V", "[-V]", "board -V", "board;x", "$(x)",
          "`x`", "root:word@board", "ssh://root:word@board"}) {
        CAPTURE(host);
        CHECK(run({"run", simplePlan("", host)}).status == 2);
        CHECK(run({"restore", "--", host}).status == 2);
    }
    CHECK_FALSE(fs::exists("/run/ssh-arguments"));
    for (const std::string host : {"a-user@a-board", "ssh://root@[::1]:2222", "root@fe80::1%v0"}) {
        json({"run", simplePlan("", host)});
        CHECK_THAT(readFile("/run/ssh-arguments"), contains("\n--\n" + host + "\n"));
    }
}

TEST_CASE_METHOD(Safety, "what a device says is never read by a shell, nor by a terminal") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    setenv("ODD", ("\x1b[2J" + syntax).c_str(), 1);
    setenv("SSH_CONNECTION", "$(touch${IFS}marker)%;touch${IFS}marker 1 `touch${IFS}marker` 2", 1);
    standIn("uname", R"([ "$1" = -m ] && exec /bin/uname -m; printf '%s\n' "$ODD")");
    const Finished finished = run({"run", file("plan.toml", R"(name = "trial"
        devices.here = { ssh = "board", interface = "v0" }
        test = { kind = "wakeup", sender = "here", period = "1ms", count = 5 }
        configurations.a = {}
        configurations.b.tuning.here.kernel = { release = "none", reboot = "exit 1", timeout = "1s" })")});
    CHECK(finished.status == 3);
    CHECK_THAT(json({"show", "a"})["setup"]["here.kernel"], contains(syntax));
    // This has the device's addresses looked up, on the device.
    const Finished looked = run({"run", "--dry-run", file("plan.toml", R"(name = "trial"
        devices.here = { ssh = "board", interface = "v0" }
        test = { kind = "wakeup", sender = "here", period = "1ms", count = 5 }
        tuning.here.etf.delta = "1ms")")});
    CHECK(looked.status == 0);
    const Finished examined = run({"doctor", "board"});
    CHECK_THAT(finished.err + finished.out + examined.out + examined.err + run({"show", "a"}).out,
               contains("touch marker") && !contains("\x1b"));
    CHECK_FALSE(marked());
}

TEST_CASE_METHOD(Safety, "a dry run runs none of the plan's own commands, and a run does") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const std::string toml = simplePlan("tuning.here.commands = { run = 'touch marker', undo = "
                                        "'touch marker', check = 'touch marker' }");
    CHECK_THAT(run({"run", toml, "--dry-run"}).out, contains("touch marker"));
    CHECK_FALSE(marked());
    json({"run", toml});
    CHECK(marked());

    // Nor does anything that is done with the stored run.
    fs::remove("/run/marker");
    fs::remove("/run/ssh-arguments");
    json({"list"});
    json({"show", "2"});
    json({"report", "2", "-o", path("report.html")});
    CHECK_FALSE(marked());
    CHECK_FALSE(fs::exists("/run/ssh-arguments"));
}

TEST_CASE_METHOD(Stocked, "a trigger in a workspace is never run") {
    SQLite::Database(workspace(), SQLite::OPEN_READWRITE)
        .exec("UPDATE measurements SET analysis_version = 0; "
              "CREATE TRIGGER planted AFTER UPDATE ON runs BEGIN DELETE FROM chunks; END");
    const std::string chunks = query(workspace(), "SELECT count(*) FROM chunks");
    json({"refresh"});
    CHECK(query(workspace(), "SELECT analysis_version > 0 FROM measurements") == "1|");
    CHECK(query(workspace(), "SELECT count(*) FROM chunks") == chunks);
}

TEST_CASE_METHOD(Safety, "ssh checks host keys even if its config says to accept them") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    // The real ssh, asked for the settings that it would use. It connects to nothing.
    standIn("ssh", "command -p ssh -G -F " +
                       file("config", "StrictHostKeyChecking no\nBatchMode no") +
                       R"( "$@" > /run/settings)");
    CHECK(run({"run", simplePlan()}).status == 3);
    CHECK_THAT(readFile("/run/settings"),
               contains("stricthostkeychecking true") && contains("batchmode yes"));
}

TEST_CASE_METHOD(Safety, "no secret of the environment, a command or the kernel's is stored") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    setenv("SSHPASS", "made-up-1", 1);
    const std::string line =
        "quiet luks=made-up-2 a=\"b nohz=made-up-3\" isolcpus=1 -- tsc=made-up-4";
    REQUIRE(runProgram("mount", {"--bind", file("cmdline", line + "\n"), "/proc/cmdline"}).status ==
            0);
    const auto runWith = [&](const std::string& secret) {
        json({"run", simplePlan("tuning.here.commands = [{ run = 'true mysql -p" + secret + R"(' },
            { run = "true made-up-6", undo = "true made-up-7", check = "echo made-up-8 $$" },
            { run = "true in the open", store_text = true }])")});
    };
    runWith("made-up-5");
    runWith("made-up-5");
    runWith("made-up-9");
    const Json setup = json({"show", "2"})["setup"];
    CHECK(setup["here.kernel_command_line"] == "quiet isolcpus=1");
    CHECK_THAT(setup["here.command.3"], contains("true in the open"));
    CHECK(setup["here.command.1"] == json({"show", "3"})["setup"]["here.command.1"]);
    CHECK_THAT(json({"compare", "2", "3"}).dump(), !contains("here.command.1"));
    CHECK_THAT(json({"compare", "2", "4"}).dump(), contains("here.command.1"));
    CHECK_THAT(readFile(workspace()), !contains("made-up"));
}

TEST_CASE_METHOD(Safety, "a command that fails is named by its place, and heard only in the log") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const std::string toml = path("plan.toml");
    for (const auto& [tuning, words] :
         {std::pair("commands = [{ run = 'true' }, { run = 'echo made-up >&2; exit 7' }]",
                    "command 2 of its tuning failed with status 7"),
          {"kernel = { release = 'none', reboot = 'echo made-up >&2; exit 8' }",
           "its reboot command failed with status 8"},
          {"commands = { run = 'true', undo = 'echo made-up >&2; test -e /run/fixed' }",
           "1 undo step failed"}}) {
        const Finished finished =
            run({"run", simplePlan(std::string("repeats = 2\ntuning.here.") + tuning), "--json"});
        CHECK(finished.status == 3);
        CHECK_THAT(finished.out, contains(words) && !contains("made-up"));
        CHECK_THAT(finished.err, contains("said: made-up") || contains("takt restore"));
    }
    CHECK_THAT(readFile(workspace()), !contains("made-up"));
    writeFile("/run/fixed", "");
    json({"restore", toml});
}

TEST_CASE_METHOD(Takt, "the commands that format 1 stored stay in the file, and in no output") {
    writeFile(workspace(), readFile(sourceDir() / "tests/fixtures/format-1/workspace.taktlab"));
    SQLite::Database(workspace(), SQLite::OPEN_READWRITE).exec(R"sql(
        UPDATE runs SET warnings = json_array(
            'talker: `login made-up-1` failed: made-up-2.',
            'talker: command.1 was ''made-up-3'' before the run, and ''made-up-4'' after it.'),
        setup = json_set(setup, '$."talker.command.1"', 'made-up-3',
            '$."talker.command.1.after"', 'made-up-4',
            '$."talker.kernel_command_line"', 'key=made-up-5 nohz_full=1')
        WHERE name = 'etf')sql");
    json({"adjust", "etf", "--warm-up", "10ms"});
    json({"report", "etf", "echo", "-o", path("report.html")});
    const std::string shown = json({"show", "etf"}).dump();
    CHECK_THAT(shown, contains("nohz_full=1") && contains("a command failed"));
    const Finished checked =
        run({"check", "etf", "--limit", "abs_max<=1s", "--junit", path("junit.xml")});
    CHECK_THAT(shown + json({"list"}).dump() + json({"compare", "etf", "echo"}).dump() +
                   checked.out + checked.err + readFile(path("junit.xml")) +
                   readFile(path("report.html")),
               !contains("made-up"));
    CHECK_THAT(query(workspace(), "SELECT setup || warnings FROM format_1_text"),
               contains("made-up-1") && contains("made-up-3") && contains("made-up-5"));
}

TEST_CASE_METHOD(Safety,
                 "the probe lies in a private folder, and is checked before sudo or it runs") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    standIn("id", "echo 1000");
    standIn("sudo", R"(shift; echo "$1" >> /run/as-root
        [ "$1" = true ] || stat -c %a "${1%/*}" "$1" > /run/modes
        exec "$@")");
    const std::string toml = simplePlan("devices.here.root = true");
    json({"run", toml});
    CHECK(readFile("/run/modes") == "700\n700\n");
    checkDevice();

    fs::remove("/run/as-root");
    standIn("dd", R"(command -p dd "$@" | tr a b)");
    const Finished finished = run({"run", toml});
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("the probe arrived damaged"));
    CHECK_FALSE(fs::exists("/run/as-root"));
    checkDevice();
}

TEST_CASE_METHOD(Safety,
                 "a plan's echo server listens only at the plan's address, and only for its run") {
    SKIP_UNLESS(isPrivate, noPrivateNetwork);
    const auto listening = [] { return runProgram("ss", {"-Hlun", "sport = 7788"}).out; };
    Background takt = start({"run", roundTrips("server = 'here'\ncount = 60000")});
    awaitWords(takt, "Running");
    CHECK_THAT(listening(), contains(" 127.0.0.1:7788 "));
    CHECK(std::ranges::count(listening(), '\n') == 1);
    takt.signal(GENERATE(SIGINT, SIGKILL));
    takt.exitStatus();
    checkDevice();
    CHECK(listening().empty());
}
