#include "slotbench/results/json.hpp"

#include "slotbench/results/json_fields.hpp"

namespace slotbench::results {

std::string to_json(const Result& result) {
    return json_text(encode(result));
}

Result from_json(std::string_view bytes) {
    const auto json = Json::parse(bytes, nullptr, false);
    if (json.is_discarded()) {
        throw Error(ExitCode::bad_input, "it is not JSON");
    }
    Result result;
    decode(json, result);
    return result;
}

}  // namespace slotbench::results
