#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#define RAPIDJSON_NOMEMBERITERATORCLASS  // plain pointers: the class's comparisons are ambiguous in C++20
#include <rapidjson/document.h>

// Files are parsed with RapidJSON, which is several times faster than the library that writes them.

namespace slotbench::results {

/// Throws Error(bad_input) with the place of a syntax error, or for a size or depth that no result has.
rapidjson::Document parse_document(const std::string& text);

/// A parsed value, with as much of nlohmann's interface as `decode` uses. It is its own iterator.
class JsonView {
public:
    explicit JsonView(const rapidjson::Value* value = nullptr) : value_(value) {}

    [[nodiscard]] bool is_null() const { return value_->IsNull(); }
    [[nodiscard]] bool is_boolean() const { return value_->IsBool(); }
    [[nodiscard]] bool is_number() const { return value_->IsNumber(); }
    [[nodiscard]] bool is_number_unsigned() const { return value_->IsUint64(); }
    [[nodiscard]] bool is_string() const { return value_->IsString(); }
    [[nodiscard]] bool is_array() const { return value_->IsArray(); }
    [[nodiscard]] bool is_object() const { return value_->IsObject(); }

    template <class T>
    [[nodiscard]] T get() const {
        return value_->Get<T>();
    }
    template <class>
    [[nodiscard]] std::string get_ref() const {
        return {value_->GetString(), value_->GetStringLength()};
    }

    [[nodiscard]] std::size_t size() const { return value_->Size(); }
    JsonView operator[](std::size_t index) const { return JsonView(value_->Begin() + index); }

    /// Of two members with one key, the last counts.
    [[nodiscard]] JsonView find(std::string_view key) const {
        for (auto index = is_object() ? value_->MemberCount() : 0; index > 0; --index) {
            const auto& member = value_->MemberBegin()[index - 1];
            if (std::string_view(member.name.GetString(), member.name.GetStringLength()) == key) {
                return JsonView(&member.value);
            }
        }
        return end();
    }
    [[nodiscard]] static JsonView end() { return JsonView(); }
    [[nodiscard]] bool contains(std::string_view key) const { return find(key) != end(); }
    const JsonView& operator*() const { return *this; }
    const JsonView* operator->() const { return this; }
    bool operator==(const JsonView&) const = default;

private:
    const rapidjson::Value* value_;
};

}  // namespace slotbench::results
