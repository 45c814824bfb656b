#pragma once

#include "core/lab/device/device.h"

namespace takt::lab {

/// What `takt-probe link` says.
struct LinkState {
    struct Address {
        std::string interface;
        /// With its prefix length: "192.0.2.1/24".
        std::string subnet;
    };

    static LinkState parse(const std::string& output);
    /// Of the device's interface, if it has one. Waits until that has been up for `steady`.
    static LinkState read(Device& device, Nanos steady = 0, Nanos timeout = 0,
                          const Progress& progress = {});

    bool up = false;
    /// It has a carrier, but has not kept it for long enough.
    bool unsteady = false;
    /// It has been set down.
    bool disabled = false;
    std::optional<std::int64_t> carrierChanges;
    std::vector<Address> addresses;
};

/// The probe's arguments for that wait.
Words linkArguments(const std::string& interface, Nanos steady, Nanos timeout);

bool inSubnet(const std::string& address, const std::string& subnet);

} // namespace takt::lab
