#include "slotbench/results/json_fields.hpp"

#include <algorithm>

namespace slotbench::results {
namespace {

std::string describe_place(const JsonPlace& place) {
    if (place.outer == nullptr) {
        return "";
    }
    const auto outer = describe_place(*place.outer);
    if (place.key == nullptr) {
        return outer + "[" + std::to_string(place.index) + "]";
    }
    return outer + (outer.empty() ? "" : ".") + place.key;
}

/// ASCII only, so that no name in it can steer a terminal or be mangled by a Windows code page.
std::string one_line(const Json& json) {
    return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

void append_json(std::string& text, const Json& json, std::size_t depth) {
    const auto is_number = [](const Json& item) { return item.is_number(); };
    if (!json.is_structured() || json.empty() ||
        (json.is_array() && std::all_of(json.begin(), json.end(), is_number))) {
        text += one_line(json);
        return;
    }
    text += json.is_array() ? '[' : '{';
    for (auto item = json.begin(); item != json.end(); ++item) {
        text += item == json.begin() ? "\n" : ",\n";
        text.append(2 * (depth + 1), ' ');
        if (json.is_object()) {
            text += one_line(item.key()) + ": ";
        }
        append_json(text, *item, depth + 1);
    }
    text += '\n';
    text.append(2 * depth, ' ');
    text += json.is_array() ? ']' : '}';
}

}  // namespace

void JsonPlace::reject(const std::string& complaint) const {
    const auto place = describe_place(*this);
    throw Error(ExitCode::bad_input, (place.empty() ? "the document" : place) + " " + complaint);
}

std::string json_text(const Json& json) {
    std::string text;
    append_json(text, json, 0);
    return text + '\n';
}

}  // namespace slotbench::results
