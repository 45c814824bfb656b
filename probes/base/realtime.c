#include "base/realtime.h"

#include "base/options.h"

#include <errno.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

struct status_value {
    char text[256];
};

/* Empty if /proc is not mounted. */
static struct status_value read_thread_status(const char* key) {
    struct status_value value = {""};
    FILE* file = fopen("/proc/thread-self/status", "re");
    if (file == NULL) {
        return value;
    }
    char line[512];
    while (fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, key, strlen(key)) == 0) {
            sscanf(line + strlen(key), "%255s", value.text);
        }
    }
    fclose(file);
    return value;
}

static const char* policy_name(int policy) {
    switch (policy) {
    case SCHED_OTHER:
        return "other";
    case SCHED_FIFO:
        return "fifo";
    case SCHED_RR:
        return "rr";
    case SCHED_BATCH:
        return "batch";
    case SCHED_IDLE:
        return "idle";
    default:
        return "unknown";
    }
}

static bool apply_cpu(int64_t cpu, struct facts* facts, struct failure* failure) {
    if (cpu != OPTION_UNSET) {
        cpu_set_t wanted;
        cpu_set_t in_force;
        CPU_ZERO(&wanted);
        CPU_SET((size_t)cpu, &wanted);
        if (sched_setaffinity(0, sizeof wanted, &wanted) != 0 ||
            sched_getaffinity(0, sizeof in_force, &in_force) != 0 ||
            !CPU_EQUAL(&wanted, &in_force)) {
            return failure_set(failure,
                               "cannot run on CPU %d: it is absent, offline or outside this "
                               "process's cpuset. Choose from %s, or join the cpuset first.",
                               (int)cpu, read_thread_status("Cpus_allowed_list:").text);
        }
    }
    const struct status_value cpus = read_thread_status("Cpus_allowed_list:");
    if (cpus.text[0] != '\0') {
        facts_add(facts, "cpus", "%s", cpus.text);
    }
    return true;
}

static bool apply_scheduler(int64_t fifo_priority, struct facts* facts, struct failure* failure) {
    const struct sched_param wanted = {.sched_priority = (int)fifo_priority};
    if (fifo_priority != OPTION_UNSET && sched_setscheduler(0, SCHED_FIFO, &wanted) != 0) {
        return failure_set(failure,
                           "cannot run as SCHED_FIFO %d: %s. Run as root or raise `ulimit -r`; "
                           "in a cpu cgroup, cpu.rt_runtime_us must not be 0.",
                           wanted.sched_priority, strerror(errno));
    }
    const int policy = sched_getscheduler(0) & ~SCHED_RESET_ON_FORK;
    struct sched_param in_force;
    sched_getparam(0, &in_force);
    if (fifo_priority != OPTION_UNSET &&
        (policy != SCHED_FIFO || in_force.sched_priority != fifo_priority)) {
        return failure_set(failure, "asked for SCHED_FIFO %d, but the scheduler is %s %d.",
                           wanted.sched_priority, policy_name(policy), in_force.sched_priority);
    }
    facts_add(facts, "scheduler", "%s", policy_name(policy));
    facts_add(facts, "scheduler_priority", "%d", in_force.sched_priority);
    return true;
}

static bool apply_memory_lock(bool lock, struct facts* facts, struct failure* failure) {
    if (lock && mlockall(MCL_CURRENT | MCL_FUTURE) != 0) {
        return failure_set(failure,
                           "cannot lock memory: %s. Run as root, or raise `ulimit -l` to 8192.",
                           strerror(errno));
    }
    const struct status_value locked_kb = read_thread_status("VmLck:");
    if (lock && strcmp(locked_kb.text, "0") == 0) {
        return failure_set(failure, "asked for locked memory, but the kernel has locked none.");
    }
    if (locked_kb.text[0] != '\0') {
        facts_add(facts, "locked_memory_kb", "%s", locked_kb.text);
    }
    return true;
}

static bool share_with(pthread_t partner, struct failure* failure) {
    const int policy = sched_getscheduler(0) & ~SCHED_RESET_ON_FORK;
    struct sched_param priority;
    cpu_set_t cpus;
    int error = sched_getparam(0, &priority) != 0 || sched_getaffinity(0, sizeof cpus, &cpus) != 0
                    ? errno
                    : pthread_setaffinity_np(partner, sizeof cpus, &cpus);
    if (error == 0) {
        error = pthread_setschedparam(partner, policy, &priority);
    }
    return error == 0 ||
           failure_set(failure,
                       "cannot give the receiving thread the sending one's CPUs and priority: %s. "
                       "Run as root or raise `ulimit -r`.",
                       strerror(error));
}

bool realtime_apply(const struct realtime_config* config, struct facts* facts,
                    struct failure* failure) {
    /* Otherwise the kernel wakes an ordinary thread up to 50 µs late on purpose. */
    prctl(PR_SET_TIMERSLACK, 1UL);
    if (!apply_cpu(config->cpu, facts, failure) ||
        !apply_memory_lock(config->lock_memory, facts, failure) ||
        !apply_scheduler(config->fifo_priority, facts, failure) ||
        (config->partner != NULL && !share_with(*config->partner, failure))) {
        return false;
    }
    facts_add(facts, "timer_slack_ns", "%d", prctl(PR_GET_TIMERSLACK));
    return true;
}
