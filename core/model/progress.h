#pragma once

#include "core/model/error.h"

#include <functional>
#include <stop_token>
#include <utility>

namespace takt {

/// How long work tells how far it is, and learns that it should stop.
class Progress {
public:
    Progress() = default;
    explicit Progress(std::stop_token stop, std::function<void(double)> listener = {})
        : stop_(std::move(stop)), listener_(std::move(listener)) {}

    /// For work that ends in good order instead of throwing.
    bool stopRequested() const { return stop_.stop_requested(); }

    void throwIfCancelled() const {
        if (stopRequested()) {
            throw Cancelled();
        }
    }

    /// `done` and `total` are in any one unit. Throws Cancelled if a stop was asked for.
    template <typename Count>
    void report(Count done, Count total) const {
        throwIfCancelled();
        if (listener_ && total > 0) {
            listener_(from_ + width_ * static_cast<double>(done) / static_cast<double>(total));
        }
    }

    /// The progress of a step that takes this work from one fraction to another.
    Progress part(double from, double to) const {
        Progress step = *this;
        step.from_ = from_ + width_ * from;
        step.width_ = width_ * (to - from);
        return step;
    }

    /// For work on another thread: it stops with this, but reports nothing.
    Progress silent() const { return Progress(stop_); }

    /// The progress of one of `count` equal steps.
    Progress step(std::size_t index, std::size_t count) const {
        const auto steps = static_cast<double>(count);
        return part(static_cast<double>(index) / steps, static_cast<double>(index + 1) / steps);
    }

private:
    std::stop_token stop_;
    std::function<void(double)> listener_;
    double from_ = 0;
    double width_ = 1;
};

/// Shares a progress among steps whose number is only roughly known.
class Steps {
public:
    Steps(Progress whole, std::size_t most) : whole_(std::move(whole)), most_(most) {}

    Progress next() { return done_ < most_ ? whole_.step(done_++, most_) : whole_.part(1, 1); }

private:
    Progress whole_;
    std::size_t most_;
    std::size_t done_ = 0;
};

} // namespace takt
