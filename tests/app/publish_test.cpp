// Figures, samples and reports from the command line.
#include "tests/support/captures.h"
#include "tests/support/catch.h"
#include "tests/support/takt.h"

using namespace takt::test;
using Json = nlohmann::json;
using Words = std::vector<std::string>;

namespace {

/// Runs 55 ns and 24 µs wide.
struct Pair : Takt {
    Pair() {
        const Records wide =
            probeRecords(2000, [](std::int64_t n) { return n == 700 ? 12'250 : n * n % 997; });
        json({"import", file("etf", pcapFile(narrowRecords(2000))), file("normal", pcapFile(wide)),
              "--origin", "generated"});
    }

    std::string plot(Words words, const std::string& name = "f.svg") const {
        words.insert(words.begin(), {"plot", "-o", path(name)});
        json(words);
        return readFile(path(name));
    }
    std::string pdfText(const std::string& name) const {
        return runProgram("pdftotext", {path(name), "-"}).out;
    }
};

} // namespace

TEST_CASE_METHOD(Pair, "runs are tagged, renamed, searched, deleted and brought back") {
    json({"tag", "1", "2", "kernel=6.1", "board = a=b"});
    json({"tag", "etf", "--remove", "kernel", "--notes", "Fan off"});
    CHECK(json({"rename", "etf", "'; --"})["runs"][0]["tags"] == Json{{"board", "a=b"}});
    CHECK(json({"list", "--search", "FAN"})["runs"][0]["name"] == "'; --");
    CHECK(json({"list", "--search", "kernel: 6."})["runs"].size() == 1);
    CHECK(json({"list", "--sort", "range"})["runs"][0]["id"] == 2);

    const Json before = json({"show", "1"});
    json({"delete", "1"});
    CHECK(run({"show", "1"}).status == 2);
    CHECK(json({"list"})["runs"].size() == 1);
    json({"delete", "--undo"});
    CHECK(json({"show", "1"}) == before);

    const auto size = std::filesystem::file_size(workspace());
    json({"import", file("big", pcapFile(probeRecords(
                                    100'000, [](std::int64_t n) { return n * n % 9973; })))});
    json({"delete", "big", "--empty-bin"});
    CHECK(std::filesystem::file_size(workspace()) < size + 20'000);
    CHECK_THAT(run({"delete", "--undo"}).err, contains("The trash is empty"));
}

TEST_CASE_METHOD(Pair, "a baseline gives differences and ratios, and unlike runs are warned of") {
    CHECK_THAT(run({"compare", "1", "2", "--baseline", "etf", "--format", "csv"}).out,
               contains("normal (generated),Difference,Ratio\n") &&
                   contains("Frames,2000,2000,0,1\n"));
    const Json against = json({"compare", "1", "2", "--baseline", "etf"})["runs"][1];
    const double range = against["measurement"]["stats_ns"]["range"];
    CHECK(against["ratio"]["range"] == range / 55);
    CHECK(against["difference_ns"]["range"] == range - 55);

    const Records coarse = probeRecords(30'000, [](std::int64_t n) { return n % 3 * 1000; });
    json({"import", file("coarse", pcapFile(coarse)), "--filter", "udp"});
    CHECK_THAT(run({"compare", "1", "3"}).err,
               contains("could not have shown the narrowest run's spread of 55 ns") &&
                   contains("from 1,999 to 29,999 samples") &&
                   contains("Only some of these runs are of real hardware"));
    CHECK(json({"compare", "1", "3"})["setup_differences"] == Json{{"filter", {nullptr, "udp"}}});
}

TEST_CASE_METHOD(
    Pair, "a figure has the size, words and ranges asked for, and is made again from its name") {
    const std::string first = plot({"1", "2", "--size", "120 x 80 mm", "--title", "試験 测试",
                                    "--labels", "A;B", "--style", "grey", "--x-label", "Jitter",
                                    "--x-range", "−1us..1us", "--save", "Figure 1"});
    CHECK_THAT(first, contains(R"(width="120mm" height="80mm")") && contains(">B (generated)<") &&
                          contains("Jitter (") && contains("beyond the axes") &&
                          !contains("#0072b2"));
    json({"rename", "1", "other"});
    CHECK(plot({"--figure", "Figure 1"}) == first);

    plot({"--figure", "Figure 1"}, "f.pdf");
    CHECK_THAT(pdfText("f.pdf"), contains("試験") && contains("测试"));
    CHECK_THAT(runProgram("pdfinfo", {path("f.pdf")}).out, contains("340 x 227 pts"));
    CHECK(plot({"--figure", "Figure 1", "--dpi", "254"}, "f.png").substr(16, 8) ==
          bytesOf(1200, 4) + bytesOf(800, 4));

    json({"delete", "2"});
    CHECK_THAT(run({"plot", "--figure", "Figure 1", "-o", path("f.svg")}).err,
               contains("run 2, which has been deleted"));
    CHECK(json({"figures", "--delete", "Figure 1"})["figures"].empty());
}

TEST_CASE_METHOD(Pair, "without its title a figure still says that its data is generated") {
    const std::string kind = GENERATE("histogram", "time", "percentile", "phase", "heat");
    CHECK_THAT(plot({"1", "--kind", kind, "--title", "", "--size", "column"}),
               contains("Generated: made by a program"));
}

TEST_CASE_METHOD(Pair, "every sample is exported, with a warm-up marked") {
    json({"adjust", "etf", "--warm-up", "2ms"});
    json({"export", "etf", "-o", path("s.csv")});
    const std::string csv = readFile(path("s.csv"));
    CHECK(csv.starts_with("time_ns,frame,period_deviation_ns,left_out,origin\n"
                          "1798156800001000030,2,30,yes,generated\n"
                          "1798156800002000005,3,-25,yes,generated\n"
                          "1798156800003000010,4,5,no,generated\n"));
    CHECK(std::ranges::count(csv, '\n') == 2000);
    CHECK(json({"show", "etf"})["measurements"][0]["stats_ns"]["count"] == 1997);
    CHECK(json({"adjust", "etf", "--reset"})["runs"][0]["measurement"]["stats_ns"]["count"] ==
          1999);
}

TEST_CASE_METHOD(Pair, "a report has every part, needs no other file, and keeps text as text") {
    json({"rename", "1", "<script>%1"});
    json({"tag", "2", "<k>=<img src=x>", "--notes", "fan & cable"});
    for (const char* name : {"r.html", "r.pdf"}) {
        json({"report", "1", "2", "--baseline", "1", "--title", "</title>試験", "-o", path(name)});
    }
    CHECK_THAT(readFile(path("r.html")), contains("&lt;script&gt;%1") && contains("<svg") &&
                                             !contains("<script") && !contains("<img") &&
                                             !contains("href=") && !contains(path("")));
    const std::string text = pdfText("r.pdf");
    for (const char* words : {"</title>試験", "<script>%1 (generated)", "Results", "Caveats",
                              "Percentile (%)", "<img src=x>", "fan & cable", "Method"}) {
        CHECK_THAT(text, contains(words));
    }
}

TEST_CASE_METHOD(
    Pair, "a campaign's report has a panel for each load, with a curve for each configuration") {
    json({"import", path("etf"), path("normal"), "--origin", "generated"});
    for (const auto& [id, configuration, load] : {std::tuple("1", "plain", "calm"),
                                                  {"2", "plain", "busy"},
                                                  {"3", "tuned", "calm"},
                                                  {"4", "tuned", "busy"}}) {
        json({"tag", id, "campaign=one", std::string("configuration=") + configuration,
              std::string("load=") + load});
    }
    json({"report", "--where", "campaign=one", "-o", path("r.html")});
    const std::string page = readFile(path("r.html"));
    const std::size_t first = page.find("<svg");
    CHECK_THAT(page.substr(first, page.find("</svg>") - first),
               contains(") calm<") && contains(") busy<") && contains(">tuned<") &&
                   !contains(">normal"));

    const std::string ownScales = "Each panel has its own scale";
    CHECK_THAT(plot({"1", "2", "--panels", "load"}), !contains(ownScales));
    CHECK_THAT(plot({"1", "2", "--panels", "load", "--layout", "separate"}), contains(ownScales));
}

TEST_CASE_METHOD(Pair, "a plot by frame number says that loss leaves no gap") {
    Records records = narrowRecords(200);
    records.erase(records.begin() + 50, records.begin() + 80);
    json({"import", file("lossy", pcapFile(records))});
    CHECK_THAT(plot({"lossy", "--kind", "time", "--against", "frame"}), contains("no gap"));
    CHECK_THAT(plot({"lossy", "--kind", "time"}), !contains("no gap"));
    CHECK_THAT(plot({"etf", "--kind", "time", "--against", "frame"}), !contains("no gap"));
}

TEST_CASE_METHOD(Pair, "an export that fails leaves the old file, and says why") {
    const auto [command, name] = GENERATE(std::pair("export", "f.csv"), std::pair("plot", "f.png"),
                                          std::pair("report", "f.html"));
    file(name, "old");
    // The limit leaves room for SQLite's 32 KiB of shared memory.
    const Words words{"-c",          R"(trap '' XFSZ; ulimit -f 64; exec "$@")",
                      "sh",          programPath("takt"),
                      command,       "2",
                      "-o",          path(name),
                      "--workspace", workspace()};
    const Finished finished = runProgram("sh", words);
    CHECK(finished.status == 3);
    CHECK_THAT(finished.err, contains("Cannot write") && contains("File too large"));
    CHECK(readFile(path(name)) == "old");
}

TEST_CASE_METHOD(
    Pair, "a mistake in an edit or a figure gets status 2 and its cause, and changes nothing") {
    const Json before = json({"list"});
    const auto figure = [&](Words words) {
        words.insert(words.begin(), {"plot", "1", "2", "-o", path("f.png")});
        return words;
    };
    const std::vector<std::pair<Words, std::string>> cases{
        {{"tag", "1"}, "KEY=VALUE"},
        {{"tag", "1", "7", "a=b"}, "No run"},
        {{"rename", "1", " "}, "cannot be empty"},
        {{"delete", "1", "7"}, "No run"},
        {{"adjust", "1", "--warm-up", "1h"}, "leaves no samples"},
        {{"adjust", "1", "--deadline", "1ms"}, "for a latency"},
        {{"adjust", "2", "--bin-width", "1ns"}, "over 5,000 bins"},
        {{"list", "--search", "from:2026-02-30"}, "not a date"},
        {{"compare", "1", "--baseline", "2"}, "one of the runs"},
        {{"export", "1", "-o", workspace()}, "never replaced"},
        {{"export", "1", "-o", path("samples.txt")}, "in .csv"},
        {{"report", "1", "-o", path("r.docx")}, ".pdf or .html"},
        {figure({"--size", "A4"}), "column, two-columns, slide"},
        {figure({"--size", "85x25", "--kind", "time"}), "does not fit"},
        {figure({"--size", "1000x1000", "--dpi", "1200"}), "million pixels"},
        {figure({"--x-range", "2us..1us"}), "lower end"},
        {figure({"--y-range", "1us..2us"}), "plain numbers"},
        {figure({"--span", "5s..6s"}), "no samples"},
        {figure({"--kind", "stages"}), "has no stages"}};
    for (const auto& [words, message] : cases) {
        CAPTURE(words);
        const Finished finished = run(words);
        CHECK(finished.status == 2);
        CHECK_THAT(finished.err, contains(message));
    }
    CHECK(json({"list"}) == before);
    CHECK_FALSE(std::filesystem::exists(path("f.png")));
}

TEST_CASE_METHOD(Pair, "time plots share a scale, and a run that is a sliver on it is enlarged") {
    const std::string shared = plot({"1", "2", "--kind", "time"});
    CHECK_THAT(shared, contains(">(a) etf") && contains(">(b) normal") &&
                           contains("Enlarged, in ns") && contains("from -25 ns to 30 ns") &&
                           !contains("own scale"));
    CHECK(shared.find("Period deviation (") == shared.rfind("Period deviation ("));
    CHECK(shared.find("Time (") == shared.rfind("Time ("));
    CHECK_THAT(plot({"1", "2", "--kind", "time", "--layout", "separate"}),
               contains("Each panel has its own scale"));
}

TEST_CASE_METHOD(Pair, "limits are drawn, marks are explained, and both can be switched off") {
    run({"check", "2", "--limit", "abs_max<=5us", "--limit", "stddev<=1us"});
    CHECK_THAT(plot({"2", "--kind", "time"}),
               contains("limit ±5 µs") && contains("Rings mark") && !contains("stddev"));
    CHECK_THAT(plot({"2", "--kind", "time", "--marks", "off", "--limits", "off"}),
               !contains("limit ±") && !contains("Rings mark"));
}

TEST_CASE_METHOD(Pair,
                 "a figure's font is one that a browser knows, and an unknown one is refused") {
    CHECK_THAT(plot({"1"}), contains("', sans-serif\"") && !contains("font-family=\"Sans Serif\""));
    CHECK_THAT(plot({"1", "--font", "serif"}), contains("', serif\""));
    CHECK_THAT(run({"plot", "1", "--font", "No Such", "-o", path("f.svg")}).err,
               contains("'No Such' is not installed"));
}

TEST_CASE_METHOD(Pair, "cyclictest has a curve for each thread, and a long run is drawn in hours") {
    json({"import",
          file("cyclic",
               "# Histogram\n000002 000900\t000000\n000003 000099\t000999\n000300 000001\t000001\n"
               "# Total: 000001000 000001000\n# Max Latencies: 00300 00300\n")});
    CHECK_THAT(plot({"3"}), contains(">Thread 0<") && contains(">Thread 1<") &&
                                contains("Samples per 1 µs") && !contains("log scale"));
    Records slow = narrowRecords(2000);
    for (std::int64_t n = 0; Record & each : slow) {
        each.time += n++ * 9999 * millisecond;
    }
    json({"import", file("slow", pcapFile(slow))});
    CHECK_THAT(plot({"4", "--kind", "time"}), contains("Time (h)"));
    json({"import", file("pinned", R"({"num_threads": 2, "thread": {
        "0": {"histogram": {"6": 1}, "cycles": 1, "min": 6, "max": 6, "avg": 6, "cpu": 3},
        "1": {"histogram": {"9": 1}, "cycles": 1, "min": 9, "max": 9, "avg": 9, "cpu": -1}}})")});
    CHECK_THAT(plot({"5"}), contains(">CPU 3: Thread 0<") && contains(">Thread 1<"));
}

TEST_CASE_METHOD(Pair, "older runs from a colleague are listed last, but sorted by date first") {
    const Takt own;
    own.json({"import", file("new", pcapFile(narrowRecords(100))), "--name", "new"});
    own.json({"import", workspace()});
    CHECK(own.json({"list"})["runs"].front()["name"] == "new");
    CHECK(own.json({"list", "--sort", "date"})["runs"].back()["name"] == "new");
}

TEST_CASE_METHOD(Pair, "options that could not take effect are refused") {
    CHECK(run({"compare", "1", "2", "--rank", "--json"}).status == 2);
    CHECK(run({"export", "1", "--payloads", "-o", path("samples.csv")}).status == 2);
}

TEST_CASE_METHOD(Pair, "heat maps share their axis, unless they are asked not to") {
    CHECK_THAT(plot({"1", "2", "--kind", "heat"}), !contains("own scale"));
    CHECK_THAT(plot({"1", "2", "--kind", "heat", "--layout", "separate"}), contains("own scale"));
}

TEST_CASE_METHOD(Pair, "a capture's report has its timeline, and names the stream of each figure") {
    Records records = narrowRecords(500);
    std::ranges::copy(probeRecords(
                          400, [](auto) { return 500'000; }, 2),
                      std::back_inserter(records));
    std::ranges::sort(records, {}, &Record::time);
    json({"import", file("both", pcapFile(records))});
    json({"report", "both", "-o", path("both.html")});
    CHECK_THAT(readFile(path("both.html")),
               contains("The whole capture") && contains("since the stream") &&
                   contains("The statistics of both are those of its stream"));
}

TEST_CASE_METHOD(Pair, "a report does not pass the first run's tag off as the other's") {
    json({"tag", "1", "kernel=rt", "bench=seven"});
    json({"tag", "2", "bench=seven"});
    json({"report", "1", "2", "-o", path("tags.html")});
    const std::string report = readFile(path("tags.html"));
    const std::string other = report.substr(report.find(">Run 2<"));
    CHECK_THAT(other, contains(">kernel (tag)<") && !contains(">seven<"));
}

TEST_CASE_METHOD(Pair, "a table takes a unit that suits its values, but in CSV") {
    CHECK_THAT(run({"compare", "1", "2"}).out, contains("Max (ns)") && contains("Period (µs)"));
    CHECK_THAT(run({"compare", "2"}).out, contains("Max (µs)"));
    CHECK_THAT(run({"compare", "2", "--format", "csv"}).out, contains("Period (ns),1000000"));
}

TEST_CASE_METHOD(
    Pair,
    "a report starts with its verdict, and has each limit, the time, and the sections chosen") {
    run({"check", "1", "2", "--limit", "abs_max<=5us", "--limit", "lost<=0"});
    plot({"1", "--dpi", "50"}, "logo.png");
    json({"report", "1", "2", "--author", "<b>Lab", "--logo", path("logo.png"), "-o",
          path("r.html")});
    const std::string page = readFile(path("r.html"));
    std::size_t place = 0;
    for (const char* words :
         {"data:image/png", "By &lt;b&gt;Lab", "Fail. Of 2 runs: 1 failed, 1 passed.",
          "Captured 2026-12-25 00:00:00 UTC", "abs_max is 30 ns, within", "above the limit of 5 µs",
          ">Results<", ">Caveats<", "Figure 1.", "Figure 3."}) {
        CAPTURE(words);
        CHECK((place = page.find(words, place)) != std::string::npos);
    }
    json({"report", "1", "--sections", "limits", "-o", path("r.html")});
    CHECK_THAT(readFile(path("r.html")), contains(">Limits<") && contains(">Caveats<") &&
                                             !contains("<svg") && !contains(">Method<"));
    CHECK_THAT(run({"report", "1", "--logo", path("etf"), "-o", path("r.html")}).err,
               contains("must be a picture"));
}

TEST_CASE_METHOD(Pair, "a delay can be told that both taps share a clock") {
    const std::string later =
        file("later", pcapFile(probeRecords(2000, [](std::int64_t) { return 5000; })));
    CHECK_THAT(json({"delay", path("etf"), later})["trust"].dump(),
               contains("assumed, not checked"));
    CHECK_THAT(json({"delay", path("etf"), later, "--same-clock"})["trust"].dump(),
               contains("one clock for both taps"));
}
