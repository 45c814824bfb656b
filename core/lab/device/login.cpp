#include "core/lab/device/login.h"

#include "core/lab/device/guard_messages.h"

#include <QCryptographicHash>
#include <fmt/format.h>
#include <sys/utsname.h>

#include <fstream>
#include <sstream>

namespace takt::lab {
namespace {

constexpr std::chrono::seconds longestStep(120);
constexpr std::size_t mostChatterBytes = std::size_t{1} << 20;

// On one line and free of single quotes, so that it passes through any login shell. Nothing from
// the plan is in it: the guard's command comes later on standard input, a word to a line.
// A small BusyBox has no `head -c`, and its dd counts a short read from a pipe as a whole block.
// A shutdown's SIGTERM would end dash without its EXIT trap.
constexpr const char* loginScript =
    R"(trap "" HUP PIPE; umask 077; PATH=$PATH:/usr/sbin:/sbin; )"
    R"(dir=$(mktemp -d "${TMPDIR:-/tmp}/taktlab.XXXXXX") || exit; )"
    R"(clean() { rm -rf "$dir"; }; trap clean EXIT; trap exit TERM; )"
    R"(echo; echo "taktlab-device $(uname -m) $(id -u) x$(ulimit -r 2>/dev/null) $SSH_CONNECTION"; )"
    R"(read -r size || exit; left=$size; while [ "$left" -gt 0 ]; do )"
    R"(block=$((left < 4096 ? left : 4096)) before=$left; )"
    R"(said=$(dd bs=$block count=$((left / block)) 2>&1 >> "$dir/takt-probe") || { echo "$said" >&2; exit 1; }; )"
    R"(left=$((size - $(wc -c < "$dir/takt-probe"))); [ "$left" -lt "$before" ] || exit; done; )"
    R"(chmod 700 "$dir/takt-probe" || exit; )"
    R"(sum=$(sha256sum < "$dir/takt-probe") || exit; echo "taktlab-probe $sum"; )"
    R"(read -r sudo || exit; set --; )"
    R"(if [ "$sudo" = sudo ] && sudo -n true >/dev/null 2>&1; then set -- sudo -n; fi; echo "taktlab-sudo $#"; )"
    R"(read -r netns || exit; read -r lease || exit; [ -z "$netns" ] || set -- "$@" ip netns exec "$netns"; )"
    R"(umask 022; "$@" "$dir/takt-probe" guard --lease "$lease")";

Words loginCommand(const DevicePlan& device) {
    if (!device.ssh) {
        return {"sh", "-c", loginScript};
    }
    // No prompt can be answered, so an unknown host key or a password is a failure, not a hang.
    // The user's config may say to accept new keys, and here nobody would see that happen.
    return {"ssh",
            "-T",
            "-o",
            "BatchMode=yes",
            "-o",
            "StrictHostKeyChecking=yes",
            "-o",
            "ConnectTimeout=20",
            "--",
            *device.ssh,
            shellText({"sh", "-c", loginScript})};
}

std::string adviceFor(const DevicePlan& device, const std::string& errors) {
    const auto says = [&](const char* words) { return errors.find(words) != std::string::npos; };
    const std::string host = device.ssh.value_or("");
    if (says("IDENTIFICATION HAS CHANGED")) {
        return fmt::format(
            "Its host key has changed. If the device was installed anew, run `ssh {}` "
            "and follow its advice.",
            host);
    }
    if (says("Host key verification failed")) {
        return fmt::format("Its host key is not known. Run `ssh {}` once, and check and accept the "
                           "key, which must then be in a known_hosts file.",
                           host);
    }
    if (says("Permission denied (")) {
        return fmt::format(
            "Taktlab cannot type a password. Run `ssh-copy-id {}`, or add your key to "
            "ssh-agent.",
            host);
    }
    if (says("takt-probe: Permission denied")) {
        return "Programs may not run from its /tmp. Mount that without noexec, or set TMPDIR "
               "there.";
    }
    if (says("network namespace")) {
        return "`ip netns` lists the namespaces there.";
    }
    if (host == "localhost") {
        return R"(For this machine without ssh, say "local", or local = true in a plan.)";
    }
    if (says("not found")) {
        return "It needs sh, mktemp, dd, wc, chmod and sha256sum, as coreutils or busybox has "
               "them.";
    }
    return device.ssh
               ? fmt::format("Check that the device is on, and that `ssh {} true` works.", host)
               : "Check that the folder for temporary files is writable.";
}

std::string readProbe(const DevicePlan& device, const std::string& machine,
                      const std::filesystem::path& programs) {
    utsname here{};
    uname(&here);
    const std::map<std::string, std::string> kinds{{"x86_64", "x86_64"},
                                                   {"aarch64", "arm64"},
                                                   {"arm64", "arm64"},
                                                   {"armv7l", "armv7"},
                                                   {"armv8l", "armv7"}};
    std::filesystem::path path = programs / "takt-probe";
    if (machine != here.machine) {
        const auto kind = kinds.find(machine);
        if (kind == kinds.end()) {
            throw SystemError(fmt::format("{}: there is no probe for its CPU, {}. There are for "
                                          "x86-64, arm64 and armv7.",
                                          device.name, machine));
        }
        path = programs.parent_path() / "share/taktlab/probes" / ("takt-probe-" + kind->second);
    }
    std::ostringstream bytes;
    if (!(bytes << std::ifstream(path, std::ios::binary).rdbuf())) {
        throw SystemError(fmt::format("{}: the probe for its CPU, {}, is not built. Run "
                                      "scripts/cross-probes.",
                                      device.name, path.string()));
    }
    return bytes.str();
}

class Dialogue {
public:
    Dialogue(const DevicePlan& device, Login& login, const Progress& progress)
        : device_(device), login_(login), progress_(progress) {}

    void say(const std::string& bytes) { input_ += bytes; }

    /// Passes over whatever comes first, such as a login script's chatter.
    std::string readTo(std::string_view marker) {
        const Clock::time_point deadline = Clock::now() + longestStep;
        std::string& output = login_.output;
        for (bool open = true; output.find(marker) == std::string::npos;) {
            progress_.throwIfCancelled();
            if (!open || Clock::now() > deadline || output.size() > mostChatterBytes) {
                const std::vector<std::string> said = linesOf(errors_);
                throw SystemError(fmt::format(
                    "{}: cannot start the probe there: {} {}", device_.name,
                    said.empty() ? "it does not answer."
                                 : said.back() + (said.back().ends_with('.') ? "" : "."),
                    adviceFor(device_, errors_)));
            }
            open = login_.process->exchange(input_, output, errors_);
        }
        std::string before = output.substr(0, output.find(marker));
        output.erase(0, before.size() + marker.size());
        return before;
    }

    /// The rest of the line that has this label.
    std::string answer(std::string_view label) {
        readTo(label);
        return trimmed(readTo("\n"));
    }

private:
    const DevicePlan& device_;
    Login& login_;
    const Progress& progress_;
    std::string input_;
    std::string errors_;
};

} // namespace

Login logIn(const DevicePlan& device, const Privilege& privilege,
            const std::filesystem::path& programs, const Progress& progress) {
    Login login{.process = std::make_unique<Process>(loginCommand(device))};
    // Until the guard runs there is nothing to undo, and an ssh that hangs should not be waited
    // for.
    login.process->setGrace(std::chrono::seconds(2));
    Dialogue dialogue(device, login, progress);
    const Greeting greeting = parseGreeting(dialogue.answer("taktlab-device "));
    login.root = greeting.root;
    login.clientAddress = greeting.clientAddress;
    login.serverAddress = greeting.serverAddress;

    const std::string probe = readProbe(device, greeting.machine, programs);
    dialogue.say(fmt::format("{}\n", probe.size()));
    dialogue.say(probe);
    const QByteArray sum =
        QCryptographicHash::hash(QByteArray::fromStdString(probe), QCryptographicHash::Sha256);
    if (!dialogue.answer("taktlab-probe ").starts_with(sum.toHex().toStdString())) {
        throw SystemError(fmt::format(
            "{}: the probe arrived damaged. Check that /tmp there has room.", device.name));
    }

    std::string neededFor = device.netns ? "its network namespace" : privilege.neededFor;
    if (neededFor.empty() && privilege.fifoPriority > greeting.fifoLimit) {
        neededFor = "SCHED_FIFO";
    }
    dialogue.say(!login.root && (!neededFor.empty() || privilege.ifAvailable) ? "sudo\n" : "\n");
    login.root = dialogue.answer("taktlab-sudo ") != "0" || login.root;
    if (!login.root && !neededFor.empty()) {
        throw SystemError(fmt::format(
            "{}: the plan needs root there for {}, and this user has no passwordless sudo. {}, or "
            "allow the user NOPASSWD in sudoers.",
            device.name, neededFor,
            device.ssh ? R"(Log in as root (ssh = "root@…"))" : "Run takt as root"));
    }
    dialogue.say(fmt::format("{}\n{}ns\n", device.netns.value_or(""), device.lease));
    dialogue.readTo({TAKT_GUARD_MAGIC, TAKT_GUARD_MAGIC_BYTES});
    return login;
}

} // namespace takt::lab
