#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "slotbench/base/error.hpp"

namespace slotbench::net {

inline constexpr std::size_t max_control_bytes = 4096;

/// The other end sent something that slotbench would not.
class ProtocolError : public Error {
public:
    explicit ProtocolError(const std::string& what)
        : Error(ExitCode::failed, "the other end does not speak slotbench's protocol: " + what) {}
};

/// What the two ends say between transfers: a line with a verb, then `key=value` lines, all in printable ASCII.
/// The readers throw ProtocolError where a value is missing, malformed or out of range.
class ControlMessage {
public:
    explicit ControlMessage(std::string verb) : verb_(std::move(verb)) {}

    static ControlMessage parse(std::string_view bytes);
    [[nodiscard]] std::string encode() const;

    [[nodiscard]] const std::string& verb() const { return verb_; }
    [[nodiscard]] bool has(const std::string& key) const { return values_.contains(key); }

    /// Bytes that are not printable ASCII become '?'.
    ControlMessage& set_text(const std::string& key, std::string_view text);
    ControlMessage& set_integer(const std::string& key, std::uint64_t value);
    /// Leaves the key out for an empty optional or list.
    ControlMessage& set_number(const std::string& key, std::optional<double> value);
    ControlMessage& set_numbers(const std::string& key, std::span<const double> values);

    [[nodiscard]] const std::string& text(const std::string& key) const;
    [[nodiscard]] std::uint64_t integer(const std::string& key, std::uint64_t least = 0,
                                        std::uint64_t most = UINT64_MAX) const;
    [[nodiscard]] bool flag(const std::string& key) const { return integer(key, 0, 1) == 1; }
    /// Numbers are never negative, and far from overflowing a sum. An absent key gives none.
    [[nodiscard]] std::optional<double> number(const std::string& key) const;
    [[nodiscard]] std::vector<double> numbers(const std::string& key) const;

    bool operator==(const ControlMessage&) const = default;

private:
    std::string verb_;
    std::map<std::string, std::string> values_;
};

}  // namespace slotbench::net
