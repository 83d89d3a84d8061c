#include "slotbench/results/json.hpp"

#include <fmt/format.h>

#include <array>

#include "slotbench/base/text.hpp"
#include "slotbench/results/json_fields.hpp"

namespace slotbench::results {
namespace {

/// Not Json, which keeps its keys in order and so takes quadratic time over an object with many.
using Document = nlohmann::json;

[[noreturn]] void refuse_file(const std::string& cause) {
    throw Error(ExitCode::bad_input, cause);
}

/// The parser's callback. It refuses what would exhaust the stack, the memory or the user's patience.
class ShapeLimits {
public:
    bool operator()(int depth, Document::parse_event_t event, const Document& /*parsed*/) {
        using Event = Document::parse_event_t;
        if (event == Event::value) {
            ++members_.at(depth);
        } else if (event == Event::object_start || event == Event::array_start) {
            if (depth >= deepest) {
                refuse_file(fmt::format("it is nested more than {} deep, which no result is", deepest));
            }
            // After each object the parser walks the list that holds it, so a long list takes quadratic time.
            if (++containers_ > 500'000 || ++members_.at(depth) > 20'000) {
                refuse_file("it has more lists and objects than any result has");
            }
            members_.at(depth + 1) = 0;
        }
        return true;
    }

private:
    static constexpr int deepest = 64;
    int containers_ = 0;
    std::array<int, deepest + 1> members_{};  ///< so far, of the open list or object at each depth
};

Document parse_document(const std::string& text) {
    try {
        return Document::parse(text, ShapeLimits());
    } catch (const Document::parse_error& error) {
        if (error.byte > text.size()) {
            refuse_file(
                fmt::format("it is {}. Copy it again, or repeat the run", trim(text).empty() ? "empty" : "cut short"));
        }
        const std::string_view cause = error.what();
        refuse_file(fmt::format("it is not valid JSON {}", cause.substr(cause.find("at line"), 200)));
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

bool is_machine_file(const Document& document) {
    return document.contains("kind") && document["kind"] == "machine" && document.contains("schema_version");
}

/// The version is looked at first, since a later format may have changed anything else.
void refuse_newer_version(const Document& document) {
    const auto newest = is_machine_file(document) ? machine_schema_version : current_schema_version;
    const auto version = document.find("schema_version");
    if (version == document.end() || !version->is_number() || version->get<double>() <= newest) {
        return;
    }
    const auto cause =
        fmt::format("its schema_version is {}, newer than the {} that this release reads. Update slotbench",
                    version->get<double>(), newest);
    if (!was_meant_as_result(document) && !document.contains("tool") && !is_machine_file(document)) {
        throw NotAResult(cause);
    }
    refuse_file(cause);
}

template <class Record>
Record decode_file(const Document& document) {
    Record record;
    decode(document, record);
    if (record.schema_version == 0) {
        refuse_file("its schema_version is 0, which no release has written");
    }
    return record;
}

}  // namespace

std::string to_json(const Result& result) {
    return json_text(encode(result));
}

std::string to_json(const MachineCheck& check) {
    return json_text(encode(check));
}

std::string to_json_line(const PeerCopy& copy) {
    return encode(copy).dump(-1, ' ', false, Json::error_handler_t::replace);
}

PeerCopy peer_copy_from_line(std::string_view line) {
    PeerCopy copy;
    decode(parse_document(std::string(line)), copy);
    return copy;
}

SavedFile parse_saved_file(std::string_view bytes) {
    if (bytes.size() > largest_file_bytes) {
        refuse_file("it is larger than " + format_size(largest_file_bytes));
    }
    const auto document = parse_document(decode_text(bytes));
    refuse_newer_version(document);
    if (is_machine_file(document)) {
        return decode_file<MachineCheck>(document);
    }
    if (!was_meant_as_result(document)) {
        throw NotAResult();
    }
    return decode_file<Result>(document);
}

Result from_json(std::string_view bytes) {
    auto file = parse_saved_file(bytes);
    if (!std::holds_alternative<Result>(file)) {
        refuse_file("it is the check of a whole machine, and one run's result is needed here");
    }
    return std::get<Result>(std::move(file));
}

}  // namespace slotbench::results
