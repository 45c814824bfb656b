#include "tests/app/workbench_window.h"
#include "tests/support/catch.h"

#include <QAbstractButton>
#include <QTextBrowser>
#include <SQLiteCpp/Database.h>

using namespace takt;
using namespace takt::test;

TEST_CASE_METHOD(StockedWindow, "opening a plan reaches no device until Check is pressed") {
    // In place of ssh: it only notes that it was called.
    writeFile(folder / "ssh", "#!/bin/sh\necho called >> " + folder / "calls");
    std::filesystem::permissions(folder / "ssh", std::filesystem::perms::owner_all);
    const QByteArray path = qgetenv("PATH");
    qputenv("PATH", QByteArray::fromStdString(folder.path().string() + ":") + path);
    writeFile(folder / "plan.toml", R"(name = "Trial"
        devices.board.ssh = "board"
        test = { kind = "wakeup", sender = "board", period = "1ms", count = 5 }
        tuning.board.commands.run = "true"
        schedule.every = "1h")");
    drop({folder / "plan.toml"});
    showTab("Text");
    showTab("Form");
    reopen();
    drop({folder / "plan.toml"});
    CHECK(label("Readiness") == "Check the devices first.");
    CHECK_FALSE(std::filesystem::exists(folder / "calls"));

    click("Check");
    waitUntil([&] { return part<QTextBrowser>("Findings").toPlainText().contains("board"); });
    CHECK(readFile(folder / "calls") == "called\n");
    qputenv("PATH", path);
}

TEST_CASE_METHOD(StockedWindow, "a damaged chunk is named in the window, and the rest is drawn") {
    store("run", spiked(10'000, 400'000));
    SQLite::Database(workbench.path(), SQLite::OPEN_READWRITE, 60'000)
        .exec("UPDATE chunks SET data = x'00' WHERE chunk_index = 0");
    trigger("Look for new runs");
    CHECK_THAT(banner("Problems"), contains("damaged in chunk 0"));
    CHECK_FALSE(figure("Time plot").panels.at(0).curves.empty());
}
