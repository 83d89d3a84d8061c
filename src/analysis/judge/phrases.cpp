// The pieces that the judge's messages are made of.
#include <fmt/ranges.h>

#include <algorithm>

#include "rules.hpp"
#include "slotbench/analysis/judge/together.hpp"

namespace slotbench::analysis {
namespace {

/// Only cards have numbers: a software device must not pass for GPU 0.
std::string short_name_of(const results::CheckedGpu& gpu) {
    return gpu.index             ? std::to_string(*gpu.index)
           : gpu.address.empty() ? gpu.name.substr(0, gpu.name.find(" ("))
                                 : gpu.address;
}

}  // namespace

std::string name_of_gpu(const results::CheckedGpu& gpu) {
    return gpu.index          ? fmt::format("GPU {} ({})", *gpu.index, gpu.address.empty() ? gpu.name : gpu.address)
           : gpu.name.empty() ? gpu.address
                              : gpu.name;
}

std::string name_of_gpus(const std::vector<const results::CheckedGpu*>& gpus) {
    std::vector<std::string> numbers;
    std::ranges::transform(gpus, std::back_inserter(numbers), [](const auto* gpu) { return short_name_of(*gpu); });
    return gpus.size() == 1 ? name_of_gpu(*gpus.front()) : fmt::format("Each of GPUs {}", fmt::join(numbers, ", "));
}

std::string confinement_sentence(std::string_view variable, std::uint64_t allowed, std::uint64_t all) {
    return fmt::format("{} confines slotbench to {} of this machine's {}GPUs.", variable,
                       allowed == 0 ? "none" : std::to_string(allowed), all > 1 ? std::to_string(all) + " " : "");
}

std::string_view first_sentence(std::string_view message) {
    return message.substr(0, std::min(message.find(". "), message.size() - (message.ends_with('.') ? 1 : 0)));
}

std::string_view without_full_stop(std::string_view reason) {
    return reason.substr(0, reason.find_last_not_of('.') + 1);
}

std::string number_of_gpu(const results::MachineCheck& check, const std::string& address) {
    const auto gpu = std::ranges::find(check.gpus, address, &results::CheckedGpu::address);
    return gpu != check.gpus.end() ? short_name_of(*gpu) : address;
}

std::string names_of_gpus(const results::MachineCheck& check, const std::vector<std::string>& addresses) {
    std::vector<std::string> numbers;
    std::ranges::transform(addresses, std::back_inserter(numbers),
                           [&](const std::string& address) { return number_of_gpu(check, address); });
    return (numbers.size() == 1 ? "GPU " : "GPUs ") + listed(numbers);
}

std::string listed(const std::vector<std::string>& items) {
    return items.size() < 2 ? fmt::format("{}", fmt::join(items, ""))
                            : fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

std::string rate_digits(double gb_per_s) {
    return fmt::format("{:.{}f}", gb_per_s, gb_per_s < 0.995 ? 2 : gb_per_s < 99.95 ? 1 : 0);
}

}  // namespace slotbench::analysis
