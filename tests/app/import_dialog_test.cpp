#include "tests/app/workbench_window.h"
#include "tests/support/catch.h"

#include <QAbstractButton>
#include <QComboBox>

using namespace takt;
using namespace takt::test;

TEST_CASE_METHOD(StockedWindow, "an ambiguous CSV is previewed until its unit is chosen") {
    writeFile(folder / "log.csv", "seq;latency\n1;12,5\n2;15\n3;11\n");
    drop({folder / "log.csv"});
    CHECK_THAT(banner("Problem"), contains("does not say the unit of 'latency'"));
    CHECK(cell("Preview", 0, 1) == "12,5");
    CHECK_FALSE(button("Open").isEnabled());
    part<QComboBox>("Unit").setEditText("us");
    waitUntil([&] { return button("Open").isEnabled(); });
    click("Open");
    awaitLabel("Max", "15 µs");
    CHECK(figure("Time plot").panels[0].x.label == "Frame number");
}

TEST_CASE_METHOD(StockedWindow, "the delay between two ports is measured from the File menu") {
    Records records;
    for (const Record& record : narrowRecords(50)) {
        records.insert(records.end(),
                       {{record.time, record.bytes, 1}, {record.time + 415, record.bytes, 0}});
    }
    writeFile(folder / "tap.pcapng", pcapngSection(records, {{}, {}}));
    trigger("Measure delay…");
    chooseFile(folder / "tap.pcapng");
    click("Measure");
    awaitLabel("Max", "415 ns");
}
