#include "capture/files/mapped_part.h"

#include <sys/mman.h>
#include <unistd.h>

#include <utility>

namespace takt {
namespace {

thread_local MappedPart* firstPart = nullptr;
struct sigaction earlierHandling {};

} // namespace

void MappedPart::onBusError(int number, siginfo_t* fault, void* /*context*/) {
    const auto* const address = static_cast<const std::uint8_t*>(fault->si_addr);
    for (MappedPart* part = firstPart; part != nullptr; part = part->next_) {
        const std::span<std::uint8_t> pages = part->pages_;
        if (address >= pages.data() && address < pages.data() + pages.size() &&
            mmap(pages.data(), pages.size(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
                 0) != MAP_FAILED) {
            part->failed_ = 1;
            return;
        }
    }
    sigaction(number, &earlierHandling, nullptr);
    raise(number);
}

MappedPart::MappedPart(int fd, std::int64_t start, std::size_t count) {
    static const bool handled = [] {
        struct sigaction handling {};
        handling.sa_sigaction = onBusError;
        handling.sa_flags = SA_SIGINFO;
        return sigaction(SIGBUS, &handling, &earlierHandling) == 0;
    }();
    const std::int64_t lead = start % sysconf(_SC_PAGESIZE);
    const std::size_t size = static_cast<std::size_t>(lead) + count;
    void* const pages =
        handled ? mmap(nullptr, size, PROT_READ, MAP_SHARED, fd, start - lead) : MAP_FAILED;
    if (pages != MAP_FAILED) {
        pages_ = {static_cast<std::uint8_t*>(pages), size};
        bytes_ = pages_.last(count);
    }
    next_ = std::exchange(firstPart, this);
}

MappedPart::~MappedPart() {
    MappedPart** link = &firstPart;
    while (*link != this) {
        link = &(*link)->next_;
    }
    *link = next_;
    if (!pages_.empty()) {
        munmap(pages_.data(), pages_.size());
    }
}

} // namespace takt
