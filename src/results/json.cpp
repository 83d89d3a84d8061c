#include "slotbench/results/json.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/base/text.hpp"
#include "slotbench/results/encoding.hpp"
#include "slotbench/results/json_fields.hpp"

namespace slotbench::results {
namespace {

/// Not Json, which keeps its keys in order and so takes quadratic time over an object with many.
using Document = nlohmann::json;

[[noreturn]] void refuse_file(const std::string& cause) {
    throw Error(ExitCode::bad_input, cause);
}

/// Refuses what would exhaust the stack or the memory, before anything is built from it.
void check_shape(std::string_view text) {
    constexpr int deepest = 64;
    constexpr int most_containers = 500'000;
    int depth = 0;
    int containers = 0;
    bool in_string = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char c = text[i];
        if (in_string) {
            i += c == '\\' ? 1 : 0;
            in_string = c != '"';
        } else if (c == '"') {
            in_string = true;
        } else if (c == ']' || c == '}') {
            --depth;
        } else if (c == '[' || c == '{') {
            if (++depth > deepest) {
                refuse_file(fmt::format("it is nested more than {} deep, which no result is", deepest));
            }
            if (++containers > most_containers) {
                refuse_file(fmt::format("it has more than {} lists and objects, which no result has", most_containers));
            }
        }
    }
}

std::string describe_syntax_error(std::string_view text, std::size_t bytes_read) {
    if (trim(text).empty()) {
        return "it is empty. Copy it again, or repeat the run";
    }
    if (bytes_read > text.size() || text[std::max<std::size_t>(bytes_read, 1) - 1] == '\0') {
        return "it is cut short. Copy it again, or repeat the run";
    }
    const auto before = text.substr(0, std::max<std::size_t>(bytes_read, 1) - 1);
    const auto line_start = before.rfind('\n') + 1;
    const auto from = std::max(line_start, before.size() - std::min<std::size_t>(before.size(), 20));
    const auto nearby = text.substr(from, 40);
    return fmt::format("it is not valid JSON at line {}, column {}, near '{}'", std::ranges::count(before, '\n') + 1,
                       before.size() - line_start + 1, trim(nearby.substr(0, nearby.find('\n'))));
}

Document parse_document(std::string_view text, bool recoded = false) {
    try {
        return Document::parse(text);
    } catch (const Document::parse_error& error) {
        // Bytes that are not UTF-8 can only be in names, so no figure depends on this guess. It is made once: the
        // message quotes the file, which may hold these very words.
        if (!recoded &&
            std::string_view(error.what()).find("invalid string: ill-formed UTF-8") != std::string_view::npos) {
            return parse_document(utf8_from_windows_1252(text), true);
        }
        refuse_file(describe_syntax_error(text, error.byte));
    } catch (const Document::out_of_range&) {
        refuse_file("it holds a number that is too large to be a measurement");
    }
}

/// Other tools' files have a schema_version or benchmarks too, so one key alone does not make a result.
bool was_meant_as_result(const Document& document) {
    const bool describes_a_run = document.contains("platform") || document.contains("slot");
    return document.contains("schema_version") ? describes_a_run || document.contains("benchmarks")
                                               : describes_a_run && document.contains("benchmarks");
}

}  // namespace

std::string to_json(const Result& result) {
    return json_text(encode(result));
}

Result from_json(std::string_view bytes) {
    if (bytes.size() > largest_file_bytes) {
        refuse_file("it is larger than " + format_size(largest_file_bytes));
    }
    const auto text = to_utf8(bytes);
    check_shape(text);
    const auto document = parse_document(text);
    // The version comes first: a later format may have changed anything else.
    if (const auto version = document.find("schema_version");
        version != document.end() && version->is_number() && version->get<double>() > current_schema_version) {
        const auto cause =
            fmt::format("its schema_version is {}, newer than the {} that this release reads. Update slotbench",
                        version->get<double>(), current_schema_version);
        if (!was_meant_as_result(document) && !document.contains("tool")) {
            throw NotAResult(cause);
        }
        refuse_file(cause);
    }
    if (!was_meant_as_result(document)) {
        throw NotAResult();
    }
    Result result;
    decode(document, result);
    if (result.schema_version == 0) {
        refuse_file("its schema_version is 0, which no release has written");
    }
    return result;
}

}  // namespace slotbench::results
