#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "slotbench/results/fields.hpp"
#include "slotbench/results/pci.hpp"

namespace slotbench::results {

/// What one point of a host-to-host benchmark cost.
struct NetCost {
    std::optional<double> sender_cpu_us_per_kib;
    std::optional<double> receiver_cpu_us_per_kib;
    std::optional<double> sender_system_cpu_us_per_kib;
    std::optional<double> receiver_system_cpu_us_per_kib;
    std::optional<double> header_percent_calculated;
    std::optional<double> header_percent_measured;
    std::optional<double> sender_dma_share;
    std::optional<double> receiver_dma_share;
    std::optional<std::uint64_t> frames_sent;
    std::optional<std::uint64_t> frames_lost;
    std::vector<double> peers_gbit_per_s;

    bool operator==(const NetCost&) const = default;
    static void fields(auto& self, auto&& field) {
        constexpr auto if_set = Presence::if_set;
        field("sender_cpu_us_per_kib", self.sender_cpu_us_per_kib, "The sender's CPU time for each KiB of payload");
        field("receiver_cpu_us_per_kib", self.receiver_cpu_us_per_kib, "The receiver's likewise");
        field("sender_system_cpu_us_per_kib", self.sender_system_cpu_us_per_kib,
              "The sending machine's busy time on all CPUs, interrupts and other programs included; null if too few "
              "clock ticks back it");
        field("receiver_system_cpu_us_per_kib", self.receiver_system_cpu_us_per_kib,
              "The receiving machine's likewise");
        field("header_percent_calculated", self.header_percent_calculated,
              "Headers' share of the wire if no two messages share a frame");
        field("header_percent_measured", self.header_percent_measured,
              "Their share of the bytes that the interface counted; below the wire's where an offload hides segments");
        field("sender_dma_share", self.sender_dma_share, "NTB: of the frames sent, the share that DMA moved", if_set);
        field("receiver_dma_share", self.receiver_dma_share, "NTB: likewise of the frames received", if_set);
        field("frames_sent", self.frames_sent, "Raw frames that left the sender", if_set);
        field("frames_lost", self.frames_lost, "Those of them that never arrived", if_set);
        field("peers_gbit_per_s", self.peers_gbit_per_s, "Each peer's part, where all ran at once", if_set);
    }
};

/// The parameters of Linux's ntb_transport module.
struct NtbTransport {
    std::optional<bool> use_dma;
    std::optional<bool> use_msi;
    std::optional<std::uint64_t> copy_bytes;
    std::optional<std::uint64_t> transport_mtu;
    std::optional<std::uint64_t> max_mw_size;
    std::optional<std::uint64_t> max_num_clients;

    bool operator==(const NtbTransport&) const = default;
    static void fields(auto& self, auto&& field) {
        field("use_dma", self.use_dma, "Whether DMA was asked for, which is no proof that it was used");
        field("use_msi", self.use_msi, "MSI in place of doorbells");
        field("copy_bytes", self.copy_bytes, "Shorter frames are copied by the CPU");
        field("transport_mtu", self.transport_mtu, "The size of a frame's slot");
        field("max_mw_size", self.max_mw_size, "The cap on a memory window; 0 is none");
        field("max_num_clients", self.max_num_clients, "The number of queues; 0 is one for each window");
    }
};

/// The interface that a host-to-host benchmark went through, at the client's end.
struct NetInterface {
    std::optional<std::string> name;
    std::optional<std::string> driver;
    std::optional<std::uint32_t> mtu;
    std::vector<PciDevice> pci_path;
    std::string attachment;
    std::optional<NtbTransport> ntb;
    std::optional<NtbTransport> server_ntb;
    std::optional<std::uint32_t> ntb_perf_threads;
    std::string congestion_control;
    std::optional<bool> no_delay;
    std::optional<bool> same_host;
    std::string same_server_as;

    bool operator==(const NetInterface&) const = default;
    static void fields(auto& self, auto&& field) {
        constexpr auto if_set = Presence::if_set;
        field("name", self.name, "The interface's name");
        field("driver", self.driver, "Its driver");
        field("mtu", self.mtu, "Its MTU in bytes");
        field("pci_path", self.pci_path, "The PCI functions from the root port down to its device", if_set);
        field("attachment", self.attachment, "What that device hangs on, in the words of slot.attachment", if_set);
        field("ntb", self.ntb, "Set where the interface is a non-transparent bridge", if_set);
        field("server_ntb", self.server_ntb, "Likewise for the server's interface", if_set);
        field("ntb_perf_threads", self.ntb_perf_threads, "The threads that ntb_perf wrote with", if_set);
        field("congestion_control", self.congestion_control, "TCP's algorithm", if_set);
        field("no_delay", self.no_delay, "Whether TCP_NODELAY was on", if_set);
        field("same_host", self.same_host, "True where both ends shared their CPUs", if_set);
        field("same_server_as", self.same_server_as, "An earlier path that leads to the same server", if_set);
    }
};

}  // namespace slotbench::results
