#include "base/failure.h"
#include "echo/command.h"
#include "guard/command.h"
#include "launch/command.h"
#include "observe/command.h"
#include "receive/command.h"
#include "round_trip/command.h"
#include "send/command.h"
#include "trace/counters.h"
#include "tune/clocks.h"
#include "tune/cpu_latency.h"
#include "tune/link_state.h"
#include "wakeup/command.h"

#include <stdio.h>
#include <string.h>

static const struct command {
    const char* name;
    const char* purpose;
    enum exit_status (*run)(int argc, char** argv);
} commands[] = {
    {"send", "send periodic frames and record when each one left", send_command},
    {"receive", "record when each of those frames arrived", receive_command},
    {"round-trip", "send periodic requests and record when each reply came", round_trip_command},
    {"echo", "answer those requests", echo_command},
    {"wakeup", "record how late a periodic thread wakes", wakeup_command},
    {"observe", "record when another program's frames left and arrived", observe_command},
    {"launch", "start a program with a priority and a CPU", launch_command},
    {"counters", "print the totals of interrupts, frames and drops", counters_command},
    {"clocks", "show the state of the clocks, or put it back", clocks_command},
    {"link", "show the state of a link, or wait until it is steady", link_state_command},
    {"cpu-latency", "show or hold the limit on CPU wake-up latency", cpu_latency_command},
    {"guard", "run programs for the workbench, and undo its changes", guard_command},
};
static const size_t command_count = sizeof commands / sizeof commands[0];

static void print_help(FILE* to) {
    fputs("Usage: takt-probe COMMAND [OPTION...]\n"
          "       takt-probe --help | --version\n\n"
          "The part of Taktlab that runs on the device under test.\n\n"
          "Commands:\n",
          to);
    for (size_t i = 0; i < command_count; i++) {
        fprintf(to, "  %-13s%s\n", commands[i].name, commands[i].purpose);
    }
    fputs("\n`takt-probe COMMAND --help` lists a command's options.\n", to);
}

int main(int argc, char** argv) {
    if (argc < 2) {
        print_help(stderr);
        return STATUS_BAD_USAGE;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0) {
        print_help(stdout);
        return STATUS_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("takt-probe " TAKT_VERSION);
        return STATUS_DONE;
    }
    for (size_t i = 0; i < command_count; i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            return (int)commands[i].run(argc - 1, argv + 1);
        }
    }
    struct failure failure;
    failure_set(&failure, "there is no command '%s'. Try `takt-probe --help`.", argv[1]);
    return (int)failure_exit(&failure, STATUS_BAD_USAGE);
}
