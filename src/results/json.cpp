#include "slotbench/results/json.hpp"

#include <fmt/format.h>

#include "json_document.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/results/json_fields.hpp"

namespace slotbench::results {
namespace {

[[noreturn]] void refuse_file(const std::string& cause) {
    throw Error(ExitCode::bad_input, cause);
}

/// Other tools' files have a schema_version or benchmarks too, so one key alone does not make a result.
bool was_meant_as_result(const JsonView& document) {
    const bool describes_a_run = document.contains("platform") || document.contains("slot");
    return document.contains("schema_version") ? describes_a_run || document.contains("benchmarks")
                                               : describes_a_run && document.contains("benchmarks");
}

bool is_machine_file(const JsonView& document) {
    const auto kind = document.find("kind");
    return kind != JsonView::end() && kind.is_string() && kind.get_ref<std::string>() == "machine" &&
           document.contains("schema_version");
}

/// The version is looked at first, since a later format may have changed anything else.
void refuse_newer_version(const JsonView& document) {
    const auto newest = is_machine_file(document) ? machine_schema_version : current_schema_version;
    const auto version = document.find("schema_version");
    if (version == JsonView::end() || !version->is_number() || version->get<double>() <= newest) {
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
Record decode_file(const JsonView& document) {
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
    const auto parsed = parse_document(std::string(line));
    decode(JsonView(&parsed), copy);
    return copy;
}

SavedFile parse_saved_file(std::string_view bytes) {
    if (bytes.size() > largest_file_bytes) {
        refuse_file("it is larger than " + format_size(largest_file_bytes));
    }
    const auto parsed = parse_document(decode_text(bytes));
    const JsonView document(&parsed);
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
