// Likely causes. Each is offered only where a recorded fact fits the symptom.
#include "rules.hpp"

namespace slotbench::analysis {
namespace {

using results::PciDevice;

constexpr const char* far_memory_cause = "The likely cause is host memory on another NUMA node than the GPU's.";

/// The last device of the path, and so the one nearest the GPU, that fits.
template <class Predicate>
std::optional<PciDevice> on_path(const results::Result& result, Predicate fits) {
    std::optional<PciDevice> found;
    for (const auto& device : pci_path_of(result)) {
        found = fits(device) ? device : found;
    }
    return found;
}

bool may_sleep(const PciDevice& device) {
    return !device.aspm.empty() && device.aspm != "off";
}

std::string remedy_of(const results::WarningCode& code) {
    return std::string(code.spec.remedy);
}

}  // namespace

std::string cause_of_low_rate(const results::Result& result) {
    const auto path = pci_path_of(result);
    const auto gpu = path.empty() ? PciDevice{} : path.back();
    if (has_far_memory(result)) {
        return far_memory_cause;
    }
    if (gpu.max_read_request_bytes.value_or(512) <= 128) {
        return "The likely cause is its read requests of only 128 bytes: raise Max Read Request Size in the BIOS.";
    }
    // Small packets cost a tenth, so they explain no more than that.
    const auto* upload = result.measured(checked_upload);
    if (gpu.max_payload_bytes == 128U && gpu.payload_limit_bytes > 128U && upload != nullptr &&
        upload->peak_share_of_link >= 0.6) {
        return "Its packets hold 128 bytes, less than it supports, which costs about a tenth: raise Max Payload Size "
               "in the BIOS.";
    }
    if (result.slot && result.slot->attachment == results::Attachment::virtual_machine) {
        return "In a virtual machine, other guests may be loading the host's memory or a shared link, unseen. Check "
               "again later, and if it stays slow, ask for another host.";
    }
    return remedy_of("rate_low");
}

std::string cause_of_high_latency(const results::Result& result) {
    if (has_far_memory(result)) {
        return far_memory_cause;
    }
    if (const auto device = on_path(result, may_sleep)) {
        return fmt::format(
            "The link to {} may sleep (ASPM {}), and waking it takes microseconds: turn ASPM off in the BIOS.",
            device->address, device->aspm);
    }
    return remedy_of("latency_high");
}

std::string cause_of_errors(const results::Result& result) {
    if (const auto device = on_path(result, may_sleep)) {
        return fmt::format(
            "Power saving (ASPM {}) is on, and can cause these: turn it off in the BIOS. If they go on, reseat the "
            "card and replace any riser.",
            device->aspm);
    }
    if (const auto port = on_path(result, [](const PciDevice& each) { return each.retimers > 0U; })) {
        return fmt::format("The link below {} has a retimer, so look at that board and its cables too. {}",
                           port->address, remedy_of("pcie_errors"));
    }
    return remedy_of("pcie_errors");
}

}  // namespace slotbench::analysis
