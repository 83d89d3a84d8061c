#include "loads.hpp"

#include <cmath>

namespace slotbench::simulator {

double queueing_factor(double utilisation) {
    return 1 + 0.3 * utilisation + 2 * std::pow(utilisation, 8);
}

Loads::Loads(const Setting& setting, const Buffer& buffer, std::uint32_t chain_key)
    : card_(setting.card),
      contents_(buffer.contents.get()),
      size_words_(contents_->size_words()),
      line_stamps_(buffer.line_stamps.as<std::uint64_t>()),
      page_stamps_(buffer.page_stamps.as<std::uint64_t>()),
      hit_ns_(card_->model.cache_hit_ns * setting.slowdown) {
    const auto& model = card_->model;
    double usual_ns = model.vram_load_ns;
    if (buffer.home != card_) {
        route = &setting.fabric->route(buffer.end(), card_->index, false);
        utilisation = setting.fabric->utilisation(*route, setting.flows);
        usual_ns = model.host_load_ns + (buffer.home != nullptr ? buffer.home->model.vram_load_ns : 0);
    }
    // Each chain has a latency of its own, so that samples scatter as real ones do.
    idle_miss_ns = (usual_ns + model.scatter_ns * (std::ldexp(chain_key, -31) - 1)) * setting.slowdown;
    miss_ns = idle_miss_ns * queueing_factor(utilisation);
}

std::uint32_t Loads::load(std::uint64_t word) {
    if (word >= size_words_) {
        spent_ns += miss_ns;
        return 0;
    }
    const bool is_remote = route != nullptr;
    if (card_->lines.hits(line_stamps_[4 * word / Card::line_bytes], is_remote ? card_->lines_at_submission : 0)) {
        spent_ns += hit_ns_;
    } else {
        // VRAM has pages so large that they never miss.
        const bool translated =
            !is_remote || card_->pages.hits(page_stamps_[4 * word / Card::page_bytes], card_->pages_at_submission);
        spent_ns += miss_ns + (translated ? 0 : card_->model.tlb_miss_ns);
    }
    return contents_->read(word);
}

std::uint32_t Loads::chase(std::uint32_t start_word, std::uint64_t loads) {
    auto at = start_word;
    for (; loads > 0; --loads) {
        const auto next = load(at);
        if (next == at) {  // the warm-up's chain, which is walked millions of times
            spent_ns += static_cast<double>(loads - 1) * hit_ns_;
            break;
        }
        at = next;
    }
    return at;
}

std::uint32_t Loads::warm(const shared::ChaseArguments& arguments) {
    constexpr double loads_in_flight = 8;
    const auto& chain = arguments.chain;
    const double before_ns = spent_ns;
    std::uint32_t sum = 0;
    if (arguments.warming == shared::warm_whole_lap) {
        for (std::uint32_t element = 0; element < chain.count; ++element) {
            sum += load(shared::word_of_element(chain, element));
        }
    } else if (arguments.warming == shared::warm_page_tables && chain.per_page != 0) {
        for (std::uint32_t element = 0; element < chain.count; element += chain.per_page) {
            sum += load(shared::word_of_element(chain, element) - chain.stride_words);
        }
    }
    spent_ns = before_ns + (spent_ns - before_ns) / loads_in_flight;
    return sum;
}

}  // namespace slotbench::simulator
