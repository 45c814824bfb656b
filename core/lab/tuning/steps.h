// The kinds of tuning, in the order in which they are applied. Whatever can reset the adapter comes
// first, because a reset recreates its IRQ threads and reloads its clock.
#pragma once

#include "core/lab/tuning/drivers.h"
#include "core/lab/tuning/tuner.h"

namespace takt::lab {

void tuneNic(Tuner& tuner, const Nic& nic, const Driver& driver);
void tuneQdiscs(Tuner& tuner, const Tuning& tuning, const Driver& driver);
/// Hardware timestamps have one switch for the whole NIC, which tcpdump and ptp4l leave as they set
/// it. With `forSending` it is turned on for the run, so that no stream's probe turns it off early.
void keepTimestampingSwitch(Tuner& tuner, const std::string& interface, bool forSending);
void addVlan(Tuner& tuner, const Vlan& vlan);
void pauseIrqbalance(Tuner& tuner);
/// Every interrupt of the machine that the kernel lets move.
void moveAllIrqs(Tuner& tuner, const std::string& cpus);
/// Returns the numbers of those that it has pinned.
std::set<std::string> tuneIrqs(Tuner& tuner, const Irq& wanted, const Driver& driver);
/// Under PREEMPT_RT the timers of etf and taprio expire in a thread, below every interrupt's.
void setTimerPriority(Tuner& tuner, std::int64_t priority);
/// Returns the file through which a process joins the shield.
std::string shieldCpus(Tuner& tuner, const std::string& cpus);
void holdCpuLatency(Tuner& tuner, Nanos latency);
void setGovernor(Tuner& tuner, const std::string& governor);

/// The pids of a running program, or nothing.
Words processesNamed(Device& device, const std::string& name);
/// The files that hold each CPU's governor.
Words governorFiles(Device& device);
int transmitQueues(Device& device, const std::string& interface);
/// The refusal, if the device's interface has too few.
std::optional<std::string> lackOfQueues(Device& device, const RootQdisc& root,
                                        const Driver& driver);

} // namespace takt::lab
