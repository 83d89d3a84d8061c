#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <utility>

// Every record of the model lists its fields once, in a static `fields(self, field)`. That one list writes the JSON,
// reads it, and makes results/schema.json:
//     field(key, self.member, description)                     always written; an empty optional is null
//     field(key, self.member, description, Presence::if_set)   left out when it is an empty optional, string or list
//     field(key, self.member, description, Presence::required) a file without it is refused
// A record that older files leave incomplete fills the gaps in `after_reading()`.
// Every enum has a member `unknown`, which stands for names from later releases, and a function `names(Enum)`.

namespace slotbench::results {

enum class Presence { always, if_set, required };

template <class Enum, std::size_t count>
using Names = std::array<std::pair<Enum, std::string_view>, count>;

template <class Enum>
concept NamedEnum = requires(Enum value) {
    names(value);
};

template <NamedEnum Enum>
constexpr std::string_view name_of(Enum value) {
    for (const auto& [candidate, name] : names(value)) {
        if (candidate == value) {
            return name;
        }
    }
    return "unknown";
}

template <NamedEnum Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
    for (const auto& [value, candidate] : names(Enum{})) {
        if (candidate == name) {
            return value;
        }
    }
    return std::nullopt;
}

}  // namespace slotbench::results
