#include "slotbench/topology/tree_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "slotbench/base/text.hpp"
#include "slotbench/topology/device_kinds.hpp"
#include "slotbench/topology/uplinks.hpp"

namespace slotbench::topology {
namespace {

/// A chip, or a card at the end of a branch.
struct TreeNode {
    const Hop* hop = nullptr;
    std::vector<const Placement*> cards;  ///< all that are reached through it
    std::vector<TreeNode> children;
};

struct TreeRow {
    std::string branch;
    std::string address;
    std::string link;
    std::string remark;
};

constexpr std::string_view short_mark = " <- short";

Kind kind_of_card(const Placement* card) {
    return kind_of(card->path.back());
}

bool is_drawn(const Placement* card) {
    return kind_of_card(card) != Kind::other;
}

void add_branch(TreeNode& root, const Placement& card) {
    auto* node = &root;
    for (const auto& hop : card.hops) {
        auto next = std::ranges::find_if(node->children, [&](const TreeNode& child) {
            return &hop != &card.hops.back() && child.hop->address == hop.address && child.hop->name == hop.name;
        });
        node = next != node->children.end() ? &*next : &node->children.emplace_back(TreeNode{&hop});
        node->cards.push_back(&card);
    }
}

/// A GPU slows its link while it idles, which is no shortfall. Nothing else does.
std::string link_text(const Link& link, bool may_idle) {
    if (link.now == results::LinkState{}) {
        return link.best == link.now ? "link unknown" : "up to " + results::format_link(link.best);
    }
    const auto now = results::format_link(link.now);
    const auto allowed = link.allowed();
    if ((may_idle ? link.when_busy() : link.now).is_slower_than(allowed)) {
        return fmt::format("{} of {}{}", now, results::format_link(allowed), short_mark);
    }
    if (link.now.is_slower_than(allowed)) {
        return fmt::format("{}, idling at {}", results::format_link(allowed), now);
    }
    const bool limit_unknown = !link.best.speed_gts || !link.best.width;
    return limit_unknown && link.now.is_slower_than(link.device_max)
               ? fmt::format("{} (its limit: {})", now, results::format_link(link.device_max))
               : now;
}

std::string way_in_text(const TreeNode& node) {
    const auto& card = *node.cards.front();
    const auto& link = node.hop->link;
    const auto entry = std::ranges::find(card.path, node.hop->address, &results::PciDevice::address);
    if (entry != card.path.end() && entry->asleep == true) {
        return "asleep";
    }
    if (!link) {
        return card.attachment == results::Attachment::integrated ? "built in" : "link not visible";
    }
    if (link->tunnelled) {
        const auto rate = card.path.back().tunnel_gbit_per_s;
        return rate ? fmt::format("tunnel, {:g} Gbit/s", *rate) : "tunnel, rate unknown";
    }
    return link_text(*link, node.children.empty() && kind_of_card(&card) == Kind::gpu);
}

/// "shared by 2 GPUs, 1 drive"
std::string sharing_text(const TreeNode& node) {
    constexpr std::array<std::pair<Kind, const char*>, 4> nouns{
        {{Kind::gpu, "GPU"}, {Kind::nic, "NIC"}, {Kind::nvme, "drive"}, {Kind::other, "other"}}};
    std::vector<std::string> parts;
    for (const auto& [kind, noun] : nouns) {
        if (const auto count = std::ranges::count(node.cards, kind, kind_of_card); count > 0) {
            parts.push_back(fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s"));
        }
    }
    return node.cards.size() < 2 || node.hop->address.empty() ? ""
                                                              : fmt::format("shared by {}", fmt::join(parts, ", "));
}

/// pci.ids puts the name that a GPU is sold under in brackets, last.
std::string card_text(const Placement& card) {
    const auto& device = card.path.back();
    auto name = printable(device.name.value_or(device.id));
    if (const auto open = name.rfind('['); open != std::string::npos && name.ends_with(']')) {
        name = name.substr(open + 1, name.size() - open - 2);
    } else if (name.ends_with(" device")) {
        name = device.id + " " + name;
    }
    const auto slot = card.slot_name();
    return slot.empty() ? name : fmt::format("{}: {}", slot, name);
}

void add_rows(std::vector<TreeRow>& rows, const TreeNode& parent, const std::string& indent) {
    std::vector<const TreeNode*> drawn;
    for (const auto& node : parent.children) {
        if (std::ranges::any_of(node.cards, is_drawn)) {
            drawn.push_back(&node);
        }
    }
    for (const auto* node : drawn) {
        const bool last = node == drawn.back();
        const bool is_card = node->children.empty();
        const auto& card = *node->cards.front();
        const auto chip_address = node->hop->link ? node->hop->address : "";
        rows.push_back({indent + (last ? "└─ " : "├─ ") + node->hop->name,
                        is_card ? card.path.back().address : chip_address, way_in_text(*node),
                        is_card ? card_text(card) : sharing_text(*node)});
        add_rows(rows, *node, indent + (last ? "   " : "│  "));
    }
}

std::string aligned_rows(const std::vector<TreeRow>& rows, std::size_t columns) {
    std::array<std::size_t, 3> widths{};
    for (const auto& row : rows) {
        widths = {std::max(widths[0], display_width(row.branch)), std::max(widths[1], row.address.size()),
                  std::max(widths[2], row.link.size())};
    }
    const auto used = widths[0] + widths[1] + widths[2] + 6;
    const auto room = std::max(columns, used + 24) - used;
    std::string text;
    for (const auto& row : rows) {
        const bool is_cut = display_width(row.remark) > room && !row.remark.starts_with("shared by");
        const auto remark = is_cut ? fmt::format("{:.{}}…", row.remark, room - 1) : row.remark;
        const auto line = fmt::format("{:{}}  {:{}}  {:{}}  {}", row.branch, widths[0], row.address, widths[1],
                                      row.link, widths[2], remark);
        text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
    }
    return text;
}

}  // namespace

std::string tree_text(const results::PciTree& tree, std::size_t columns) {
    if (tree.devices.empty()) {
        return "No PCI devices were found.\n";
    }
    const auto cards = place_cards(tree);
    TreeNode root;
    std::vector<std::string> notes;
    for (const auto& card : cards) {
        add_branch(root, card);
        std::ranges::copy_if(card.notes, std::back_inserter(notes), [&](const std::string& note) {
            return is_drawn(&card) && std::ranges::count(notes, note) == 0;
        });
    }
    std::vector<TreeRow> rows;
    add_rows(rows, root, "");
    if (rows.empty()) {
        return "No GPU, NIC or NVMe drive was found. --json lists the other PCI devices.\n";
    }
    if (std::ranges::any_of(rows, [](const TreeRow& row) { return row.link.ends_with(short_mark); })) {
        notes.insert(notes.begin(),
                     "A short link runs below what both of its ends allow. The board may be wired that way.\n"
                     "`slotbench check` tests each GPU's path under load.");
    }
    return fmt::format("CPU\n{}{}", aligned_rows(rows, columns),
                       notes.empty() ? "" : fmt::format("\n{}\n", fmt::join(notes, "\n")));
}

}  // namespace slotbench::topology
