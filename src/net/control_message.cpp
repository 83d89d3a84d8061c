#include "slotbench/net/control_message.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "slotbench/base/text.hpp"

namespace slotbench::net {
namespace {

bool is_plain_character(char c) {
    return c >= ' ' && c <= '~';
}

bool is_control_word(std::string_view word) {
    const auto allowed = [](char c) { return (c >= 'a' && c <= 'z') || c == '_'; };
    return !word.empty() && word.size() <= 32 && std::ranges::all_of(word, allowed);
}

double parse_control_number(std::string_view text, const std::string& key) {
    const auto value = parse_number<double>(text).value_or(-1);
    if (!(value >= 0 && value <= 1e18)) {  // also refuses NaN
        throw ProtocolError(key + " is not a usable number");
    }
    return value;
}

}  // namespace

ControlMessage ControlMessage::parse(std::string_view bytes) {
    if (bytes.size() > max_control_bytes) {
        throw ProtocolError("a message is too long");
    }
    const auto lines = split(bytes, '\n');
    if (!is_control_word(lines.front())) {
        throw ProtocolError("a message has no verb");
    }
    ControlMessage message{std::string(lines.front())};
    for (const auto line : std::span(lines).subspan(1)) {
        const auto equals = line.find('=');
        const auto key = line.substr(0, equals);
        if (equals == std::string_view::npos || !is_control_word(key) ||
            !std::ranges::all_of(line, is_plain_character)) {
            throw ProtocolError("a line is not key=value");
        }
        if (!message.values_.emplace(key, line.substr(equals + 1)).second) {
            throw ProtocolError(std::string(key) + " is given twice");
        }
    }
    return message;
}

std::string ControlMessage::encode() const {
    auto bytes = verb_;
    for (const auto& [key, value] : values_) {
        bytes += fmt::format("\n{}={}", key, value);
    }
    return bytes;
}

ControlMessage& ControlMessage::set_text(const std::string& key, std::string_view text) {
    auto& value = values_[key] = text;
    std::ranges::replace_if(
        value, [](char c) { return !is_plain_character(c); }, '?');
    return *this;
}

ControlMessage& ControlMessage::set_integer(const std::string& key, std::uint64_t value) {
    return set_text(key, std::to_string(value));
}

ControlMessage& ControlMessage::set_number(const std::string& key, std::optional<double> value) {
    return value ? set_text(key, fmt::format("{}", *value)) : *this;
}

ControlMessage& ControlMessage::set_numbers(const std::string& key, std::span<const double> values) {
    return values.empty() ? *this : set_text(key, fmt::format("{}", fmt::join(values, ",")));
}

const std::string& ControlMessage::text(const std::string& key) const {
    const auto found = values_.find(key);
    if (found == values_.end()) {
        throw ProtocolError(key + " is missing");
    }
    return found->second;
}

std::uint64_t ControlMessage::integer(const std::string& key, std::uint64_t least, std::uint64_t most) const {
    const auto value = parse_integer<std::uint64_t>(text(key));
    if (!value || *value < least || *value > most) {
        throw ProtocolError(fmt::format("{} must be from {} to {}", key, least, most));
    }
    return *value;
}

std::optional<double> ControlMessage::number(const std::string& key) const {
    return has(key) ? std::optional(parse_control_number(text(key), key)) : std::nullopt;
}

std::vector<double> ControlMessage::numbers(const std::string& key) const {
    std::vector<double> values;
    if (has(key)) {
        for (const auto piece : split(text(key), ',')) {
            values.push_back(parse_control_number(piece, key));
        }
    }
    return values;
}

}  // namespace slotbench::net
