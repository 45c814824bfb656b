// SPDX-License-Identifier: GPL-2.0-or-later
#include "nic.h"

static const struct model models[] = {
    {.name = "igb",
     .driver = "igb",
     .launch_queues = 0x3,
     .cbs_queues = 0x3,
     .ignores_seconds = true,
     .launch_step_ns = 32,
     .consumes_launch_time = true,
     .offload_resets = true,
     .reset_sets_clock = true,
     .one_timestamp = true,
     .eee = true,
     .queue_interrupt = "-TxRx-"},
    {.name = "igc",
     .driver = "igc",
     .launch_queues = 0xf,
     .cbs_queues = 0x3,
     .gates = true,
     .ignores_seconds = true,
     .launch_step_ns = 1,
     .consumes_launch_time = true,
     .offload_resets = true,
     .keeps_base_time = true,
     .queue_interrupt = "-TxRx-"},
    {.name = "stmmac",
     .driver = "st_gmac",
     .launch_queues = 0xe,
     .cbs_queues = 0xe,
     .gates = true,
     .launch_step_ns = 1,
     .segments_on_queue_0 = true,
     .rounds_coalescing = true},
    {.name = "fec", .driver = "fec", .device_name = "30be0000.ethernet"},
    {.name = "careless",
     .driver = "careless",
     .launch_queues = 0xf,
     .cbs_queues = 0xf,
     .gates = true,
     .holds_nothing = true,
     .launch_step_ns = 1},
};

const struct model* model_named(const char* name) {
    for (size_t i = 0; i < ARRAY_SIZE(models); i++) {
        if (strcmp(name, models[i].name) == 0) {
            return &models[i];
        }
    }
    return NULL;
}
