// The machine's cards: what PCI shows set against what the drivers offer, and the names that a user gives them.
#include "slotbench/suite/cards.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "slotbench/base/text.hpp"
#include "slotbench/gpu/choose_devices.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/topology/device_kinds.hpp"

namespace slotbench::suite {
namespace {

bool is_kept_for_a_guest(const std::optional<std::string>& driver) {
    return driver == "vfio-pci" || driver == "pci-stub" || driver == "pciback";
}

/// A card that has its kernel driver, and that no API offers, has failed or merely lacks a library. Only the kernel
/// driver's own word can tell which, and NVIDIA's and AMD's answer for any card that lives.
bool is_known_dead(const Machine& machine, const std::string& address, const std::string& driver,
                   const host::GpuMonitor& monitor) {
    const bool nvidia = driver == "nvidia" || driver == "nvlddmkm";
    const bool can_be_asked = machine.simulated || driver == "amdgpu" || (nvidia && host::has_nvml());
    return can_be_asked && !machine.bus->is_asleep(address) && !monitor.utilization_percent();
}

Access access_to(const Machine& machine, const std::string& address, const host::PciFacts& facts,
                 const host::GpuMonitor& monitor, bool twin_works) {
    if (is_kept_for_a_guest(facts.driver)) {
        return Access::unusable;
    }
    if (facts.withheld) {
        return Access::withheld;
    }
    return twin_works || !facts.driver || is_known_dead(machine, address, *facts.driver, monitor) ? Access::dead
                                                                                                  : Access::unusable;
}

std::string what_software_is_missing(const Machine& machine, const std::string& driver) {
    if (machine.why_no_devices) {
        return fmt::format("Its kernel driver is {}, but {}", driver, machine.why_no_devices->what());
    }
    if (driver == "nvlddmkm") {
        return "Its driver offers no Vulkan: reinstall NVIDIA's, and see with nvidia-smi that the mode is WDDM, not "
               "TCC, which only CUDA can use";
    }
    return fmt::format("Its kernel driver is {}, but no Vulkan driver offers it. {}", driver,
                       driver == "nvidia" ? "Install NVIDIA's; a container needs NVIDIA_DRIVER_CAPABILITIES=all"
                                          : "Install one (on Linux, mesa-vulkan-drivers)");
}

std::string why_not_offered(const Machine& machine, const Card& card, const host::PciFacts& facts, bool twin_works) {
    const auto driver = facts.driver.value_or("");
    if (!facts.driver && !twin_works) {
        return fmt::format("It has no driver: install {}. A container must also be given the GPU",
                           card.is_made_by("10de") ? "NVIDIA's" : "its kernel driver, firmware and Vulkan driver");
    }
    if (is_kept_for_a_guest(facts.driver)) {
        return fmt::format("Its driver is {}, which keeps it for a virtual machine: run slotbench there", driver);
    }
    if (card.access == Access::withheld) {
        return "This process may not open its device file. Join the group `render`, or give the container or job the "
               "GPU";
    }
    if (card.access == Access::dead) {
        return fmt::format(
            "{}, so it has probably failed. Look in the system's log (dmesg), check its power cables and riser, and "
            "switch the machine off and on",
            twin_works ? "Others of its model work" : "Its kernel driver, " + driver + ", does not answer for it");
    }
    return what_software_is_missing(machine, driver);
}

/// Whether CUDA is the only way to NVIDIA's cards, and has offered as many as CUDA_VISIBLE_DEVICES lets it.
/// Nothing is then known of the others.
bool cuda_hides_the_rest(const Machine& machine) {
    const auto list = host::environment_variable("CUDA_VISIBLE_DEVICES");
    const auto entries = list ? std::ssize(split(*list, ',')) : 0;
    const auto seen_by_vulkan = [](const gpu::DeviceInfo& device) {
        return device.api == gpu::Api::vulkan && device.id.value_or("").starts_with("10de");
    };
    return host::is_in_environment("CUDA_VISIBLE_DEVICES") && machine.api != gpu::Api::vulkan &&
           std::ranges::none_of(machine.devices, seen_by_vulkan) &&
           std::ranges::count(machine.devices, gpu::Api::cuda, &results::Device::api) >= entries;
}

Card card_not_offered(const Machine& machine, const results::PciDevice& gpu) {
    const auto facts = machine.bus->facts(gpu.address);
    const auto twin = std::ranges::find(machine.devices, gpu.id, &results::Device::id);
    const bool twin_works = twin != machine.devices.end();
    Card card{{{twin_works ? twin->name : "GPU " + gpu.id, results::DeviceType::discrete, gpu.id, gpu.address}}};
    card.crosses_pcie = true;
    const auto monitor = machine.bus->monitor(gpu.address);
    card.access = access_to(machine, gpu.address, facts, *monitor, twin_works);
    const auto identity = monitor->identity();
    card.uuid = identity.uuid;
    card.gpu_uuid = to_lower(card.uuid.value_or("GPU-").substr(4));
    const bool nvidia = card.is_made_by("10de");
    if (identity.mig_enabled == true) {
        card.access = Access::unusable;
        card.unusable_because = "It is in MIG mode, which only CUDA can use, if given an instance. Or turn MIG off";
    } else if (!nvidia && machine.api == gpu::Api::cuda) {
        card.access = Access::unusable;
        card.unusable_because = "CUDA reaches only NVIDIA's cards. Leave out --api cuda";
    } else if (nvidia && card.access != Access::withheld && cuda_hides_the_rest(machine)) {
        card.access = Access::unusable;
        card.unusable_because = "Only CUDA could reach it, and CUDA_VISIBLE_DEVICES hides it. Unset that variable";
    } else {
        card.unusable_because = why_not_offered(machine, card, facts, twin_works);
        if (nvidia && card.unusable_because.find(machine.why_no_cuda) == std::string::npos) {
            card.unusable_because += ". " + machine.why_no_cuda;
        }
    }
    // It goes into the middle of `run`'s messages too.
    card.unusable_because.erase(card.unusable_because.find_last_not_of('.') + 1);
    return card;
}

/// A device with no address stands for one PCI device with its ID.
bool stands_for(const Machine& machine, const results::Device& device, const results::PciDevice& gpu) {
    const auto* placed = machine.on_pci(device);
    return placed != nullptr ? gpu.address == placed->address : gpu.id == device.id;
}

Card card_named(const Machine& machine, const std::string& name, Numbering numbering) {
    const auto number =
        name.size() < 3 && numbering == Numbering::as_nvidia_smi ? parse_integer<std::uint32_t>(name) : std::nullopt;
    const auto address = results::parse_pci_address(name);
    std::vector<Card> found;
    std::ranges::copy_if(machine.cards, std::back_inserter(found), [&](const Card& card) {
        return (number && card.gpu_index == number) || card.has_uuid(name) ||
               (address && card.address == results::format_pci_address(*address));
    });
    if (found.size() == 1) {
        return found.front();
    }
    if (found.size() > 1 || (number && !machine.cards.empty())) {
        throw Error(ExitCode::bad_input,
                    fmt::format("{} GPU matches '{}'. This machine has GPUs 0 to {}; see `slotbench devices`.",
                                found.empty() ? "no" : "more than one", name, machine.cards.size() - 1));
    }
    if (machine.why_no_devices) {
        throw Error(*machine.why_no_devices);
    }
    return {gpu::choose_devices(machine.devices, name).front()};
}

}  // namespace

bool Card::has_uuid(std::string_view beginning) const {
    const auto lower = to_lower(trim(beginning));
    const bool marked = lower.starts_with("gpu-");  // without the mark, a few digits are an index or part of a name
    return !gpu_uuid.empty() && lower.size() >= (marked ? 5U : 8U) &&
           gpu_uuid.starts_with(lower.substr(marked ? 4 : 0));
}

void number_cards(Machine& machine) {
    std::vector<results::PciDevice> unmatched;
    std::ranges::copy_if(machine.tree.devices, std::back_inserter(unmatched),
                         [&](const auto& gpu) { return topology::is_discrete_gpu(machine.tree, gpu); });
    auto& cards = machine.cards;
    const auto best = gpu::discrete_devices(machine.devices);
    for (const auto* list : {&best, &std::as_const(machine.devices)}) {
        for (const auto& device : *list) {
            const auto gpu =
                std::ranges::find_if(unmatched, [&](const auto& each) { return stands_for(machine, device, each); });
            if (list == &best || gpu != unmatched.end()) {
                cards.push_back({device, device.unusable_because.empty() ? Access::offered : Access::unusable});
            }
            if (gpu != unmatched.end()) {
                cards.back().address = machine.on_pci(device) != nullptr ? gpu->address : device.address;
                unmatched.erase(gpu);
            }
        }
    }
    for (const auto& gpu : unmatched) {
        // With --api cuda the user has chosen NVIDIA's cards, if there are any.
        if (machine.api != gpu::Api::cuda || topology::vendor_of(gpu) == "10de" || machine.devices.empty()) {
            cards.push_back(card_not_offered(machine, gpu));
        }
    }
    // nvidia-smi numbers NVIDIA's cards in order of address, and in a container only those that it was given.
    std::ranges::stable_sort(cards, {}, [](const Card& card) {
        return std::tuple(!card.is_made_by("10de"), results::parse_pci_address(card.address.value_or("")));
    });
    std::uint32_t next = 0;
    for (const bool withheld : {false, true}) {
        for (auto& card : cards) {
            if ((card.access == Access::withheld) == withheld) {
                card.gpu_index = next++;
            }
        }
    }
    for (auto& device : machine.devices) {
        const auto card = std::ranges::find_if(cards, [&](const Card& each) {
            return each.owner && (each.index == device.index || (device.address && each.address == device.address));
        });
        device.gpu_index = card != cards.end() ? card->gpu_index : std::nullopt;
    }
}

std::string remark_on_api(const Machine& machine, const std::vector<gpu::DeviceInfo>& devices) {
    std::set<std::size_t> numbers;
    for (const auto& device : devices) {
        if (!machine.api && device.api == gpu::Api::cuda && device.unusable_because.empty()) {
            numbers.insert(device.gpu_index.value_or(device.index));
        }
    }
    const bool one = numbers.size() == 1;
    return numbers.empty() ? ""
                           : fmt::format("Vulkan cannot see {} {}, so slotbench reaches {} through CUDA.",
                                         one ? "GPU" : "GPUs", fmt::join(numbers, ", "), one ? "it" : "them");
}

std::vector<Card> cards_named(const Machine& machine, const std::string& list, Numbering numbering) {
    const bool is_one_name = std::ranges::any_of(machine.devices, [&](const auto& device) {  // which may hold a comma
        return to_lower(device.name).find(to_lower(list)) != std::string::npos;
    });
    std::vector<Card> cards;
    bool repeats = false;
    for (const auto name : is_one_name ? std::vector<std::string_view>{list} : split(list, ',')) {
        if (trim(name).empty()) {
            throw Error(ExitCode::bad_input,
                        fmt::format("--device '{}' has an empty entry. Write a list as 0,2.", list));
        }
        const auto card = card_named(machine, std::string(trim(name)), numbering);
        repeats = repeats || std::ranges::any_of(cards, [&](const Card& each) {
                      return each.index == card.index && each.gpu_index == card.gpu_index;
                  });
        cards.push_back(card);
    }
    for (auto& card : cards) {
        card.simulated = card.simulated || repeats;
    }
    return cards;
}

}  // namespace slotbench::suite
