#include "slotbench/analysis/study.hpp"

#include "slotbench/results/json.hpp"

namespace slotbench::analysis {
namespace {

std::vector<Run> read_published_runs() {
    const std::initializer_list<const char*> files = {
#include "published_results.inc"
    };
    std::vector<Run> runs;
    for (const char* text : files) {
        runs.push_back({"", results::from_json(text)});
    }
    return runs;
}

}  // namespace

const Study& published_study() {
    static const auto runs = read_published_runs();
    static const auto study = study_of(runs);
    return study;
}

}  // namespace slotbench::analysis
