#pragma once

#include <nlohmann/json.hpp>

#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/results/fields.hpp"

// Turns any record that lists its fields (fields.hpp) into JSON and back. Slow to compile: include it only from the
// source file that needs it.

namespace slotbench::results {

using Json = nlohmann::ordered_json;

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class T>
concept Sequence = !std::is_same_v<T, std::string> && requires(T value) {
    value.begin();
};

template <class T>
bool is_unset(const T& value) {
    if constexpr (is_optional<T>) {
        return !value.has_value();
    } else if constexpr (requires { value.empty(); }) {
        return value.empty();
    } else {
        return false;
    }
}

template <class T>
Json encode(const T& value) {
    if constexpr (is_optional<T>) {
        return value ? encode(*value) : Json();
    } else if constexpr (NamedEnum<T>) {
        return std::string(name_of(value));
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
        return value;
    } else if constexpr (Sequence<T>) {
        Json list = Json::array();
        for (const auto& item : value) {
            list.push_back(encode(item));
        }
        return list;
    } else {
        Json object = Json::object();
        T::fields(value, [&](const char* key, const auto& member, const char* /*description*/,
                             Presence presence = Presence::always) {
            if (presence != Presence::if_set || !is_unset(member)) {
                object[key] = encode(member);
            }
        });
        return object;
    }
}

/// Where in a document a value stands, kept as a chain so that only a failure pays for the text.
struct JsonPlace {
    const JsonPlace* outer = nullptr;
    const char* key = nullptr;
    std::size_t index = 0;

    /// Throws Error(bad_input): "benchmarks[0].name should be text".
    [[noreturn]] void reject(const std::string& complaint) const;
    void require(bool holds, const char* complaint) const {
        if (!holds) {
            reject(complaint);
        }
    }
};

template <class Integer, class AnyJson>
Integer decode_integer(const AnyJson& json, const JsonPlace& place) {
    using Limits = std::numeric_limits<Integer>;
    place.require(json.is_number(), "should be a whole number");
    if (json.is_number_unsigned() && json.template get<std::uint64_t>() <= static_cast<std::uint64_t>(Limits::max())) {
        return static_cast<Integer>(json.template get<std::uint64_t>());
    }
    // Other tools write 4096 back as 4096.0.
    const auto number = json.template get<double>();
    place.require(number == std::floor(number), "should be a whole number");
    place.require(number >= static_cast<double>(Limits::min()) && number < static_cast<double>(Limits::max()),
                  "is out of range");
    return static_cast<Integer>(number);
}

/// Unknown keys are passed over, unknown enum names become `unknown`, and null leaves a member at its default.
template <class T, class AnyJson>
void decode(const AnyJson& json, T& value, const JsonPlace& place = {}) {
    if constexpr (is_optional<T>) {
        decode(json, value.emplace(), place);
    } else if constexpr (NamedEnum<T>) {
        place.require(json.is_string(), "should be text");
        value = from_name<T>(to_lower(trim(json.template get_ref<const std::string&>()))).value_or(T::unknown);
    } else if constexpr (std::is_same_v<T, std::string>) {
        place.require(json.is_string(), "should be text");
        value = json.template get_ref<const std::string&>();
    } else if constexpr (std::is_same_v<T, bool>) {
        place.require(json.is_boolean(), "should be true or false");
        value = json.template get<bool>();
    } else if constexpr (std::is_integral_v<T>) {
        value = decode_integer<T>(json, place);
    } else if constexpr (std::is_floating_point_v<T>) {
        place.require(json.is_number(), "should be a number");
        value = json.template get<double>();
    } else if constexpr (Sequence<T>) {
        place.require(json.is_array(), "should be a list");
        if constexpr (requires { value.resize(0); }) {
            value.resize(json.size());
        }
        place.require(json.size() == value.size(), "has the wrong number of entries");
        for (std::size_t index = 0; index < json.size(); ++index) {
            decode(json[index], value[index], {&place, nullptr, index});
        }
    } else {
        place.require(json.is_object(), "should be an object");
        T::fields(value, [&](const char* key, auto& member, const char* /*description*/,
                             Presence presence = Presence::always) {
            const JsonPlace inner{&place, key};
            const auto found = json.find(key);
            const bool present = found != json.end() && !found->is_null();
            inner.require(present || presence != Presence::required, "is missing");
            if (present) {
                decode(*found, member, inner);
            }
        });
        if constexpr (requires { value.after_reading(); }) {
            value.after_reading();
        }
    }
}

/// Indented text that ends in a newline, with each list of numbers on one line. Broken UTF-8 becomes U+FFFD.
std::string json_text(const Json& json);

}  // namespace slotbench::results
