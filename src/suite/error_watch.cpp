#include "slotbench/suite/error_watch.hpp"

#include <algorithm>

namespace slotbench::suite {
namespace {

using MaybeCount = std::optional<std::uint64_t>;

/// A counter that fell was reset, and then nothing is known.
MaybeCount counter_rise(MaybeCount before, MaybeCount now) {
    return before && now && *now >= *before ? MaybeCount(*now - *before) : std::nullopt;
}

/// The kernel and the card count the same events, so the larger count stands, and not their sum.
void merge_card_counts(results::PathErrors& errors, const host::LinkCounters& before, const host::LinkCounters& now) {
    errors.corrected = std::max(errors.corrected, counter_rise(before.corrected, now.corrected).value_or(0));
    errors.uncorrected = std::max(errors.uncorrected, counter_rise(before.uncorrected, now.uncorrected).value_or(0));
    errors.replays = counter_rise(before.replays, now.replays);
    errors.corrected_since_boot = std::max(errors.corrected_since_boot, now.corrected);
    errors.uncorrected_since_boot = std::max(errors.uncorrected_since_boot, now.uncorrected);
    errors.replays_since_boot = now.replays;
}

}  // namespace

ErrorWatch::ErrorWatch(std::shared_ptr<const host::PciBus> bus, std::span<const results::PciDevice> path, bool in_guest)
    : bus_(std::move(bus)),
      gpu_(bus_->monitor(path.back().address)),
      gpu_before_(gpu_->link_counters()),
      in_guest_(in_guest) {
    for (const auto& step : path) {
        const auto before = counters_.emplace_back(Counter{step.address, bus_->errors(step.address)}).before;
        const bool has_counted = before && before->total() > 0;
        kernel_counts_ =
            kernel_counts_ || has_counted || (&step != &path.back() && bus_->facts(step.address).reports_errors);
    }
}

void ErrorWatch::describe(results::Slot& slot) const {
    // A hypervisor passes no corrected error on to its guest.
    const bool trust_zero = kernel_counts_ && !in_guest_;
    for (const auto& [address, before] : counters_) {
        results::PathErrors errors{address};
        bool counted = false;
        if (const auto now = before ? bus_->errors(address) : std::nullopt;
            before && now && (trust_zero || now->total() > 0)) {
            const auto corrected = counter_rise(before->corrected, now->corrected);
            const auto uncorrected = counter_rise(before->uncorrected, now->uncorrected);
            counted = corrected && uncorrected && (trust_zero || now->total() > before->total());
            errors.corrected = corrected.value_or(0);
            errors.uncorrected = uncorrected.value_or(0);
            errors.corrected_since_boot = trust_zero || now->corrected > 0 ? MaybeCount(now->corrected) : std::nullopt;
            errors.uncorrected_since_boot = now->uncorrected;
        }
        if (address == counters_.back().address) {
            const auto now = gpu_->link_counters();
            merge_card_counts(errors, gpu_before_, now);
            counted = counted || errors.replays || counter_rise(gpu_before_.corrected, now.corrected);
        }
        if (counted) {
            slot.pcie_errors = slot.pcie_errors.value_or(0) + std::max(errors.corrected, errors.replays.value_or(0)) +
                               errors.uncorrected;
        }
        if (errors != results::PathErrors{address}) {
            slot.errors.push_back(errors);
        }
    }
    slot.uptime_s = slot.errors.empty() ? std::nullopt : bus_->uptime_s();
}

}  // namespace slotbench::suite
