#include "json_document.hpp"

#include <fmt/format.h>
#include <rapidjson/error/en.h>

#include <algorithm>
#include <charconv>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"

namespace slotbench::results {
namespace {

[[noreturn]] void refuse_text(const std::string& cause) {
    throw Error(ExitCode::bad_input, cause);
}

constexpr const char* number_too_large = "it holds a number that is too large to be a measurement";

/// Passes the parser's events on to a document, and refuses what would exhaust the stack or the memory.
// NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): so RapidJSON takes its handlers
class BoundedBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, BoundedBuilder> {
public:
    explicit BoundedBuilder(rapidjson::Document& document) : document_(document) {}

    bool Null() { return count_value() && document_.Null(); }
    bool Bool(bool value) { return count_value() && document_.Bool(value); }
    bool String(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        return count_value() && document_.String(text, length, true);
    }
    bool StartObject() { return enter() && document_.StartObject(); }
    bool StartArray() { return enter() && document_.StartArray(); }
    bool EndObject(rapidjson::SizeType members) { return leave(members) && document_.EndObject(members); }
    bool EndArray(rapidjson::SizeType items) { return leave(items) && document_.EndArray(items); }

    /// RapidJSON's own conversion is not always exact.
    bool RawNumber(const char* text, rapidjson::SizeType length, bool /*copy*/) {
        std::uint64_t whole = 0;
        if (const auto [end, error] = std::from_chars(text, text + length, whole);
            error == std::errc{} && end == text + length) {
            return count_value() && document_.Uint64(whole);
        }
        double number = 0;
        if (std::from_chars(text, text + length, number).ec != std::errc{} &&
            std::string_view(text, length).find('-', 1) == std::string_view::npos) {
            refuse_text(number_too_large);
        }
        return count_value() && document_.Double(number);
    }

private:
    static bool require(bool holds, const char* cause) {
        if (!holds) {
            refuse_text(cause);
        }
        return true;
    }
    bool count_value() {
        return require(++values_ <= 4'000'000, "it has more than 4,000,000 keys and values, which no result has");
    }
    bool enter() {
        return require(++depth_ <= 64, "it is nested more than 64 deep, which no result is") &&
               require(++containers_ <= 250'000, "it has more than 250,000 lists and objects, which no result has");
    }
    bool leave(rapidjson::SizeType entries) {
        --depth_;
        return require(entries <= 100'000, "it has a list of more than 100,000 entries, which no result has");
    }

    rapidjson::Document& document_;
    int values_ = 0;
    int containers_ = 0;
    int depth_ = 0;
};
// NOLINTEND(bugprone-derived-method-shadowing-base-method)

std::string syntax_error_text(const std::string& text, const rapidjson::ParseResult& error, std::size_t bytes_read) {
    if (error.Code() == rapidjson::kParseErrorNumberTooBig) {
        return number_too_large;
    }
    // A file that was not written to its end may be padded with zeros.
    if (bytes_read >= text.size() || text[bytes_read] == '\0') {
        return fmt::format("it is {}. Copy it again, or repeat the run", trim(text).empty() ? "empty" : "cut short");
    }
    const auto before = std::string_view(text).substr(0, error.Offset());
    const auto cause = to_lower(rapidjson::GetParseError_En(error.Code()));
    const auto column = before.size() - (before.rfind('\n') + 1) + 1;
    const auto shown = std::min<std::size_t>(column, 30);
    return fmt::format("it is not valid JSON at line {}, column {}, at the end of '{}': {}",
                       std::ranges::count(before, '\n') + 1, column,
                       trim(std::string_view(text).substr(before.size() + 1 - shown, shown)),
                       cause.substr(0, cause.size() - 1));
}

}  // namespace

rapidjson::Document parse_document(const std::string& text) {
    rapidjson::Document document;
    const auto parse = [&](rapidjson::Document& target) {
        BoundedBuilder builder(target);
        rapidjson::StringStream stream(text.c_str());
        if (const auto parsed = rapidjson::Reader().Parse<rapidjson::kParseNumbersAsStringsFlag>(stream, builder);
            parsed.IsError()) {
            refuse_text(syntax_error_text(text, parsed, stream.Tell()));
        }
        return true;
    };
    document.Populate(parse);
    return document;
}

}  // namespace slotbench::results
