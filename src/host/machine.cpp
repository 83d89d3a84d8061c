#include "slotbench/host/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "slotbench/base/text.hpp"
#include "slotbench/host/machine_primitives.hpp"

namespace slotbench::host {
namespace {

using MaybeText = std::optional<std::string>;

/// The words of the text with single spaces between, less those that `drop` picks out in lower case.
template <class Predicate>
std::string words_without(std::string_view text, Predicate drop) {
    std::string kept;
    for (const auto word : split(text, ' ')) {
        if (!word.empty() && !drop(to_lower(word))) {
            kept += (kept.empty() ? "" : " ") + printable(word);
        }
    }
    return kept;
}

/// Nothing for the placeholders that makers leave in their firmware.
MaybeText meaningful(const MaybeText& text) {
    constexpr std::array<std::string_view, 9> placeholders{"",
                                                           "to be filled by o.e.m.",
                                                           "default string",
                                                           "system manufacturer",
                                                           "system product name",
                                                           "none",
                                                           "not specified",
                                                           "not applicable",
                                                           "unknown"};
    const auto tidy = words_without(text.value_or(""), [](const std::string&) { return false; });
    return std::ranges::count(placeholders, to_lower(tidy)) > 0 ? std::nullopt : MaybeText(tidy);
}

MaybeText joined(const MaybeText& first, const char* separator, const MaybeText& second) {
    if (first && second) {
        return *first + separator + *second;
    }
    return first ? first : second;
}

/// "Intel(R) Core(TM) i5-6600K CPU @ 3.50GHz" becomes "Intel Core i5-6600K".
MaybeText short_cpu_name(const MaybeText& full_name) {
    auto name = full_name.value_or("");
    for (const std::string_view mark : {"(R)", "(TM)", "(tm)"}) {
        for (auto at = name.find(mark); at != std::string::npos; at = name.find(mark)) {
            name.erase(at, mark.size());
        }
    }
    name.resize(std::min({name.size(), name.find(" @"), name.find(" with "), name.find(" w/ ")}));
    return meaningful(words_without(
        name, [](const std::string& word) { return word == "cpu" || word == "processor" || word.ends_with("-core"); }));
}

/// The hash keeps far fewer bits than go into it, so it cannot be turned back. Without a private installation id to
/// mix in, it keeps fewer even than the part of a network address that cannot be looked up.
MaybeText opaque_id(const MachineFacts& facts) {
    if (!facts.installation_id && !facts.hardware_id) {
        return std::nullopt;
    }
    std::uint64_t hash = 0;
    for (const char byte : "slotbench\n" + facts.installation_id.value_or("") + "\n" + facts.hardware_id.value_or("")) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x9e3779b97f4a7c15U;
        hash = (hash ^ (hash >> 29U)) * 0xbf58476d1ce4e5b9U;
        hash ^= hash >> 32U;
    }
    return fmt::format("{:016x}", hash).substr(0, facts.installation_id ? 12 : 5);
}

}  // namespace

bool is_virtual_firmware(const Firmware& firmware) {
    constexpr std::array<std::string_view, 12> signs{
        "qemu",  "kvm",       "vmware",    "virtualbox",       "virtual machine",       "hvm domu",
        "bochs", "openstack", "parallels", "cloud hypervisor", "google compute engine", "amazon ec2"};
    const auto text = to_lower(firmware.system_vendor.value_or("") + " " + firmware.system_name.value_or(""));
    const auto has = [&](std::string_view word) { return text.find(word) != std::string::npos; };
    return std::ranges::any_of(signs, has) && !has(".metal");
}

results::Platform platform_from(const MachineFacts& facts) {
    const auto& firmware = facts.firmware;
    const bool has_board = meaningful(firmware.board_name).has_value();
    const auto model = meaningful(has_board ? firmware.board_name : firmware.system_name);
    auto platform = facts.platform;
    if (model) {
        platform.board = joined(meaningful(has_board ? firmware.board_vendor : firmware.system_vendor), " ", model);
    }
    platform.bios = joined(meaningful(firmware.bios_version), ", ", meaningful(firmware.bios_date));
    platform.cpu = meaningful(platform.cpu);
    platform.name = joined(model, ", ", short_cpu_name(platform.cpu)).value_or("unknown platform");
    platform.machine = opaque_id(facts);
    return platform;
}

results::Platform describe_platform(const std::optional<Path>& sysfs) {
    auto facts = native_machine_facts();
    if (sysfs) {
        facts.firmware = read_sysfs_firmware(*sysfs);
        facts.platform.aspm_policy = read_sysfs_aspm_policy(sysfs);
        facts.hardware_id = read_sysfs_hardware_id(*sysfs);
    }
    return platform_from(facts);
}

}  // namespace slotbench::host
