#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "slotbench/results/pci.hpp"
#include "slotbench/results/point.hpp"

// What `check` measures of several GPUs together.

namespace slotbench::results {

struct SharedLink {
    std::string address;
    std::vector<std::string> devices;
    std::vector<double> alone_gb_per_s;
    std::vector<double> together_gb_per_s;
    std::vector<std::string> gpus;
    std::vector<std::string> device_kinds;
    std::string name;
    LinkState link;
    std::vector<double> download_alone_gb_per_s;
    std::vector<double> download_together_gb_per_s;
    std::vector<double> alone_latency_ns;
    std::vector<double> together_latency_ns;
    bool overlapped = true;

    bool operator==(const SharedLink&) const = default;
    static void fields(auto& self, auto&& field) {
        constexpr auto if_set = Presence::if_set;
        field("address", self.address, "The port at the link's lower end");
        field("name", self.name, "The chip that the link leads to", if_set);
        field("link", self.link, "Its state under load");
        field("devices", self.devices, "The addresses of all that hang on it; GPUs that were left out come last");
        field("device_kinds", self.device_kinds, "What each of them is: GPU, NVMe, NIC or device");
        field("gpus", self.gpus, "The GPUs among them that were measured, in the order of the lists below");
        field("alone_gb_per_s", self.alone_gb_per_s, "The upload rate of each GPU among them, by itself");
        field("together_gb_per_s", self.together_gb_per_s, "The same while all of them upload");
        field("download_alone_gb_per_s", self.download_alone_gb_per_s, "The download rate of each, by itself");
        field("download_together_gb_per_s", self.download_together_gb_per_s, "The same while all of them download");
        field("alone_latency_ns", self.alone_latency_ns, "Of each one's loads from host memory", if_set);
        field("together_latency_ns", self.together_latency_ns, "The same while the others upload", if_set);
        field("overlapped", self.overlapped, "False if the copies took turns; the rates together may then be too low");
    }
};

enum class PeerRoute { host, direct, unknown };
constexpr auto names(PeerRoute /*tag*/) {
    return Names<PeerRoute, 2>{{{PeerRoute::host, "host"}, {PeerRoute::direct, "direct"}}};
}

/// `no_answer`: the work hung, or the GPU was lost. `other` says nothing against the hardware.
enum class PeerFailure { wrong_data, no_answer, other, unknown };
constexpr auto names(PeerFailure /*tag*/) {
    using enum PeerFailure;
    return Names<PeerFailure, 3>{{{wrong_data, "wrong_data"}, {no_answer, "no_answer"}, {other, "other"}}};
}

struct PeerCopy {
    std::string from;
    std::string to;
    PeerRoute route = PeerRoute::unknown;
    Status status = Status::unknown;
    std::optional<double> gb_per_s;
    std::optional<double> latency_ns;
    std::optional<double> kernel_gb_per_s;
    std::optional<bool> limited_by_cpu;
    std::optional<PeerFailure> failure;
    std::string reason;
    std::optional<double> duration_s;

    /// It keeps no figure.
    void fail(PeerFailure how, std::string why) {
        *this = {.from = from, .to = to, .route = route, .status = Status::failed, .failure = how};
        reason = std::move(why);
    }
    void skip(std::string why) {
        *this = {.from = from, .to = to, .route = route, .status = Status::skipped};
        reason = std::move(why);
    }

    bool operator==(const PeerCopy&) const = default;
    static void fields(auto& self, auto&& field) {
        constexpr auto if_set = Presence::if_set;
        field("from", self.from, "The address of the GPU that had the data");
        field("to", self.to, "The address of the GPU that received it");
        field("route", self.route, "Straight from GPU to GPU, or through host memory");
        field("status", self.status, "Whether it was measured");
        field("failure", self.failure, "How it failed", if_set);
        field("reason", self.reason, "Why it was skipped or failed", if_set);
        field("gb_per_s", self.gb_per_s, "The rate of the copies, by copy engine");
        field("kernel_gb_per_s", self.kernel_gb_per_s, "The rate of direct copies by a kernel", if_set);
        field("latency_ns", self.latency_ns, "Of the sender's load from the receiver's VRAM");
        field("limited_by_cpu", self.limited_by_cpu, "Whether the CPU's part set the rate through the host", if_set);
        field("duration_s", self.duration_s, "How long the pair took", if_set);
    }
};

/// Something that went wrong while the GPUs worked together.
struct Dropout {
    std::optional<std::string> address;
    PeerFailure failure = PeerFailure::unknown;
    std::string reason;

    bool operator==(const Dropout&) const = default;
    static void fields(auto& self, auto&& field) {
        field("address", self.address, "The GPU, which took no further part; null if none was to blame");
        field("failure", self.failure, "How it failed");
        field("reason", self.reason, "What was seen");
    }
};

}  // namespace slotbench::results
