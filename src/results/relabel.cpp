#include "slotbench/results/relabel.hpp"

#include "slotbench/base/text.hpp"
#include "slotbench/results/json_fields.hpp"

namespace slotbench::results {

std::string relabelled(std::string_view bytes, const NewNames& names) {
    const auto saved = parse_saved_file(bytes);
    auto json = Json::parse(decode_text(bytes));
    std::vector<Json*> results{&json};
    if (const auto* check = std::get_if<MachineCheck>(&saved)) {
        if (names.slot && check->gpus.size() > 1) {
            throw Error(ExitCode::bad_input, "it holds several GPUs, and --slot would give all their slots one name");
        }
        for (auto& gpu : json["gpus"]) {
            if (gpu.contains("result") && gpu["result"].is_object()) {
                results.push_back(&gpu["result"]);
            }
        }
    }
    if (auto& last = *results.back(); names.slot) {
        if (!last.contains("slot") || !last["slot"].is_object()) {
            throw Error(ExitCode::bad_input, "it has no slot to name");
        }
        last["slot"]["label"] = *names.slot;
    }
    for (auto* result : results) {
        if (names.platform) {
            (*result)["platform"]["name"] = *names.platform;
        }
    }
    return json_text(json);
}

}  // namespace slotbench::results
