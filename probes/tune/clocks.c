#include "tune/clocks.h"

#include "base/clock_step.h"
#include "base/host.h"
#include "base/nanos.h"
#include "base/options.h"
#include "base/quantity.h"
#include "net/hwstamps.h"
#include "net/nic.h"
#include "tune/date.h"
#include "tune/discipline.h"
#include "tune/phc.h"

#include <inttypes.h>
#include <limits.h>
#include <linux/net_tstamp.h>

struct config {
    const char* interface;
    const char* restore;
    const char* restore_phc;
    const char* set_stamping;
    const char* set_pending;
    const char* restore_date;
    const char* set_phc_offset;
    const char* from_date;
    bool step_date;
    int64_t pending[DATE_PENDING_VALUES];
    int64_t date[DATE_MARK_VALUES];
    int64_t phc_date[DATE_MARK_VALUES];
    int64_t phc_offset_ns;
    int64_t stamping[2]; /* transmit, receive */
    struct discipline discipline;
    int64_t phc_frequency;
};

static const char* stamp_kinds(uint32_t offered, uint32_t software, uint32_t hardware) {
    if ((offered & hardware) != 0) {
        return (offered & software) != 0 ? "software,hardware" : "hardware";
    }
    return (offered & software) != 0 ? "software" : "none";
}

static bool describe_nic(const char* name, struct facts* facts, struct failure* failure) {
    struct ethtool_ts_info stamping;
    if (!nic_read_stamping(name, &stamping, failure)) {
        return false;
    }
    struct ethtool_drvinfo driver;
    if (nic_read_driver(name, &driver)) {
        facts_add(facts, "driver", "%.32s", driver.driver);
        facts_add(facts, "driver_version", "%.32s", driver.version);
        facts_add(facts, "firmware", "%.32s", driver.fw_version);
        facts_add(facts, "bus", "%.32s", driver.bus_info);
    }
    facts_add(facts, "tx_stamps", "%s",
              stamp_kinds(stamping.so_timestamping, SOF_TIMESTAMPING_TX_SOFTWARE,
                          SOF_TIMESTAMPING_TX_HARDWARE));
    facts_add(facts, "rx_stamps", "%s",
              stamp_kinds(stamping.so_timestamping, SOF_TIMESTAMPING_RX_SOFTWARE,
                          SOF_TIMESTAMPING_RX_HARDWARE));
    hwstamps_describe(name, facts);
    if (stamping.phc_index < 0) {
        facts_add(facts, "phc", "none");
    } else {
        facts_add(facts, "phc", "%d", stamping.phc_index);
        phc_describe(stamping.phc_index, facts);
    }
    return true;
}

static bool describe(const struct config* config, struct failure* failure) {
    struct facts facts = {0};
    facts_add(&facts, "realtime_ns", "%" PRId64, nanos_now(CLOCK_REALTIME));
    facts_add(&facts, "boot_time_ns", "%" PRId64, clock_step_boot_time_ns());
    host_describe_clocksource(&facts);
    date_describe(&facts);
    return discipline_describe(&facts, failure) &&
           (config->interface == NULL || describe_nic(config->interface, &facts, failure)) &&
           facts_print(&facts, failure);
}

static bool restore_phc(const struct config* config, struct failure* failure) {
    struct ethtool_ts_info stamping;
    if (!nic_read_stamping(config->interface, &stamping, failure)) {
        return false;
    }
    if (stamping.phc_index < 0) {
        return failure_set(failure, "%s has no clock of its own: see `ethtool -T %s`.",
                           config->interface, config->interface);
    }
    int64_t offset_ns = config->phc_offset_ns;
    if (config->from_date != NULL) {
        int64_t behind_ns = 0;
        if (!date_lag(config->phc_date, &behind_ns, failure)) {
            return false;
        }
        offset_ns += behind_ns - nanos_tai_offset_s() * NS_PER_S;
    }
    return (config->restore_phc == NULL ||
            phc_set_frequency(stamping.phc_index, config->phc_frequency, failure)) &&
           (config->set_phc_offset == NULL ||
            phc_set_offset(stamping.phc_index, offset_ns, failure));
}

static bool run(const struct config* config, struct failure* failure) {
    const bool sets_phc = config->restore_phc != NULL || config->set_phc_offset != NULL;
    if (config->restore == NULL && config->set_pending == NULL && config->restore_date == NULL &&
        !sets_phc && config->set_stamping == NULL) {
        return describe(config, failure);
    }
    return (config->restore == NULL || discipline_restore(&config->discipline, failure)) &&
           (config->set_pending == NULL || date_set_pending(config->pending, failure)) &&
           (config->restore_date == NULL ||
            date_restore(config->date, config->step_date, failure)) &&
           (!sets_phc || restore_phc(config, failure)) &&
           (config->set_stamping == NULL ||
            hwstamps_set(config->interface, (int)config->stamping[0], (int)config->stamping[1],
                         failure));
}

static bool resolve_times(struct config* config, struct failure* failure) {
    /* So that no sum of two of them overflows. */
    const int64_t largest = INT64_MAX / 3;
    if (config->set_pending != NULL && !quantity_parse_list(config->set_pending, INT32_MAX,
                                                            config->pending, DATE_PENDING_VALUES)) {
        return failure_set(failure, "--set-pending takes a `pending` that was printed, or 0,0.");
    }
    if (config->restore_date != NULL &&
        !quantity_parse_list(config->restore_date, largest, config->date, DATE_MARK_VALUES)) {
        return failure_set(failure, "--restore-date takes a `date` that was printed.");
    }
    if (config->from_date != NULL &&
        (!quantity_parse_list(config->from_date, largest, config->phc_date, DATE_MARK_VALUES) ||
         config->set_phc_offset == NULL)) {
        return failure_set(
            failure, "--from-date takes a `date` that was printed, and needs --set-phc-offset.");
    }
    return config->set_phc_offset == NULL ||
           (quantity_parse_list(config->set_phc_offset, largest, &config->phc_offset_ns, 1) &&
            config->interface != NULL) ||
           failure_set(failure,
                       "--set-phc-offset takes a whole number of ns, and needs --interface.");
}

static bool resolve(struct config* config, struct failure* failure) {
    if (!resolve_times(config, failure)) {
        return false;
    }
    if (config->set_stamping != NULL &&
        (!quantity_parse_list(config->set_stamping, INT_MAX, config->stamping, 2) ||
         config->interface == NULL)) {
        return failure_set(failure,
                           "--set-stamping takes TX,RX, such as 1,0, and needs --interface.");
    }
    if (config->restore_phc != NULL) {
        if (!quantity_parse_list(config->restore_phc, LONG_MAX, &config->phc_frequency, 1)) {
            return failure_set(failure, "--restore-phc takes a whole number, not '%s'.",
                               config->restore_phc);
        }
        if (config->interface == NULL) {
            return failure_set(failure, "--restore-phc needs --interface, to name the NIC.");
        }
    }
    return config->restore == NULL ||
           discipline_parse(config->restore, &config->discipline, failure);
}

static const struct usage usage = {
    .above = "Usage: takt-probe clocks [OPTION...]\n\n"
             "Prints the state of the clocks as key=value lines, or puts part of it back.\n"};

enum exit_status clocks_command(int argc, char** argv) {
    struct config config = {0};
    const struct option_spec table[] = {
        {"interface", 'i', "NAME", "also this NIC's driver, timestamps and clock",
         .text = &config.interface},
        {"restore", 0, "VALUES", "put back a `discipline` that was printed earlier",
         .text = &config.restore},
        {"set-pending", 0, "VALUES", "set the corrections that are `pending`; 0,0 for none",
         .text = &config.set_pending},
        {"restore-date", 0, "VALUES", "slew to where an earlier `date` would be by now",
         .text = &config.restore_date},
        {"step-date", 0, NULL, "with that, step if it is over 0.1 s away",
         .flag = &config.step_date},
        {"set-phc-offset", 0, "NS", "set the interface's `phc_minus_tai_ns`",
         .text = &config.set_phc_offset},
        {"from-date", 0, "VALUES", "count that from where an earlier `date` would be by now",
         .text = &config.from_date},
        {"restore-phc", 0, "FREQ", "put back the interface's `phc_frequency`",
         .text = &config.restore_phc},
        {"set-stamping", 0, "TX,RX", "set the interface's `stamping`",
         .text = &config.set_stamping},
        {0}};
    struct failure failure;
    if (!options_parse(table, &usage, argc, argv, &failure) || !resolve(&config, &failure)) {
        return failure_exit(&failure, STATUS_BAD_USAGE);
    }
    return run(&config, &failure) ? STATUS_DONE : failure_exit(&failure, STATUS_SYSTEM_FAILED);
}
