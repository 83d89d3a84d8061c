#pragma once

#include "timeline.hpp"

namespace slotbench::simulator {

/// What a vendor's library would tell of a card.
class Monitor final : public host::GpuMonitor {
public:
    explicit Monitor(const Card& card) : card_(&card) {}

    [[nodiscard]] std::optional<double> utilization_percent() const override {
        return neighbour() == "none" ? 1 : neighbour() == "desktop" ? 13 : 99;
    }

    [[nodiscard]] std::optional<std::vector<host::GpuProcess>> other_processes() const override {
        return std::vector<host::GpuProcess>(neighbour() == "none" ? 0 : 1, {4242, card_->model.neighbour_name});
    }

    [[nodiscard]] host::GpuClocks clocks() const override {
        const double now_ns = timeline().now_ns();
        const auto& model = card_->model;
        const bool rested = now_ns - card_->last_work_ns > 1e6 * model.sleep_ms;
        const bool asleep = model.wake_ms > 0 && (rested || now_ns - card_->woken_ns < 1e6 * model.wake_ms);
        return asleep ? host::GpuClocks{210, 2500, 405, 10000} : host::GpuClocks{2400, 2500, 10000, 10000};
    }

    [[nodiscard]] std::optional<double> link_gb_per_s() const override { return neighbour() == "uploads" ? 20 : 0.01; }

private:
    [[nodiscard]] const std::string& neighbour() const { return card_->model.neighbour; }

    const Card* card_;
};

}  // namespace slotbench::simulator
