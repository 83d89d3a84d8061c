#include "commands.hpp"

#include <algorithm>
#include <cmath>

#include "loads.hpp"
#include "slotbench/base/sizes.hpp"

namespace slotbench::simulator {
namespace {

constexpr double vram_gb_per_s = 800;
constexpr double l2_gb_per_s = 2500;
constexpr double l1_gb_per_s = 15000;
constexpr std::uint64_t l1_bytes = 128 * KiB;

const Buffer& as_simulated(const gpu::Buffer* buffer) {
    return dynamic_cast<const Buffer&>(*buffer);
}

void require_inside(const Buffer& buffer, WordRange words) {
    if (words.end() > buffer.contents->size_words()) {
        report_misuse("a command reaches past the end of a buffer");
    }
}

Cost move_bytes(const Setting& setting, End from, End to, std::uint64_t bytes, bool is_copy) {
    if (from == to) {
        return {.fixed_ns = static_cast<double>(bytes) / vram_gb_per_s * setting.slowdown};
    }
    return {.bytes = static_cast<double>(bytes) * setting.slowdown, .route = &setting.fabric->route(from, to, is_copy)};
}

Cost delivering(Cost cost, const Buffer& buffer, std::uint64_t word) {
    cost.delivered_to = buffer.contents.get();
    cost.delivered_word = word;
    return cost;
}

Cost copy_words(const Setting& setting, const Buffer& from, const Buffer& to, WordRange source, std::uint64_t target) {
    require_inside(from, source);
    require_inside(to, {target, source.count});
    auto cost =
        delivering(move_bytes(setting, from.end(), to.end(), 4 * source.count, true), to, target + source.count / 2);
    if (setting.repeats_last) {
        return cost;
    }
    to.contents->copy(*from.contents, source.first, target, source.count);
    const bool is_direct = from.home != nullptr && to.home != nullptr && from.home != to.home;
    const bool is_bulk = 4 * source.count >= 64 * KiB;  // a card that damaged everything would be too easy to catch
    if ((is_direct && to.home->model.peer == "corrupts") ||
        (!is_direct && is_bulk && setting.card->model.state == "corrupts")) {
        to.contents->write(cost.delivered_word, to.contents->read(cost.delivered_word) + 1);
    }
    if (is_direct && to.home->model.peer == "hangs") {
        cost.fixed_ns = unlimited;
    }
    return cost;
}

/// The kernels of shaders/, told apart by the type of their arguments.
class Kernels {
public:
    Kernels(const gpu::Dispatch& dispatch, const Setting& setting) : dispatch_(&dispatch), setting_(&setting) {}

    Cost operator()(const shared::ChaseArguments& arguments) const {
        if (arguments.workgroup >= dispatch_->workgroups) {
            return {};
        }
        Loads loads(*setting_, buffer(0), arguments.chain.key);
        const auto sum = loads.warm(arguments);
        const auto end_word = loads.chase(arguments.start_word, loads_in(arguments));
        return report(arguments, end_word, sum, loads);
    }

    Cost operator()(const shared::TailArguments& arguments) const {
        constexpr double loop_ns = 8;
        constexpr std::uint32_t unqueued_one_in = 32;
        const auto& chase = arguments.chase;
        if (chase.workgroup >= dispatch_->workgroups) {
            return {};
        }
        require_inside(buffer(2), {arguments.first_reading, loads_in(chase) + 1});
        Loads loads(*setting_, buffer(0), chase.chain.key);
        const double queueing_ns = (loads.miss_ns - loads.idle_miss_ns) * unqueued_one_in / (unqueued_one_in - 1);
        auto at = chase.start_word;
        for (std::uint32_t index = 0;; ++index) {
            const double now_ns = setting_->card->end_of_work(setting_->now_ns, command_ns + loads.spent_ns);
            buffer(2).contents->write(arguments.first_reading + index,
                                      static_cast<std::uint32_t>(std::llround(now_ns)));
            if (index == loads_in(chase)) {
                return report(chase, at, 0, loads);
            }
            // Loads differ a little, by nothing in a round of them, and even on a full link a few find no queue.
            const double jitter = 0.002 * ((7 * index) % shared::loads_per_round - 7.5);
            loads.miss_ns = loads.idle_miss_ns * (1 + jitter) + (index % unqueued_one_in == 5 ? 0 : queueing_ns);
            at = dispatch_->variant != 0 ? loads.load(at) : at;
            loads.spent_ns += loop_ns;
        }
    }

    Cost operator()(const shared::LoadedArguments& arguments) const {
        Loads loads(*setting_, buffer(0), arguments.chase.chain.key);
        const double link_gb_per_s = setting_->fabric->route(buffer(2).end(), here(), false).alone_gb_per_s;
        // Each thread has one read in flight. The load is where the latency that it causes lets them draw just that.
        double drawn = 0;
        double too_much = 1 - loads.utilisation;
        for (int halving = 0; halving < 30 && arguments.threads > 0; ++halving) {
            const double share = (drawn + too_much) / 2;
            const double read_ns = loads.idle_miss_ns * queueing_factor(loads.utilisation + share);
            (16 * arguments.threads / read_ns > share * link_gb_per_s ? drawn : too_much) = share;
        }
        loads.miss_ns = loads.idle_miss_ns * queueing_factor(loads.utilisation + drawn);
        const auto end_word = loads.chase(arguments.chase.start_word, loads_in(arguments.chase));

        const auto reads = arguments.threads + std::llround(drawn * link_gb_per_s * loads.spent_ns / 16);
        const auto most_reads = std::int64_t{arguments.most_reads} * arguments.threads;
        const auto errors =
            mismatches(buffer(2), {4ULL * arguments.first_vector, 4ULL * arguments.vectors}, arguments.key);
        count(3, arguments.tally, shared::tally_reads, std::min<std::int64_t>(reads, most_reads));
        count(3, arguments.tally, shared::tally_ran_dry, reads > most_reads ? arguments.threads : 0);
        count(3, arguments.tally, shared::tally_errors, arguments.threads > 0 ? errors : 0);
        return report(arguments.chase, end_word, 0, loads);
    }

    Cost operator()(const shared::WriteChainArguments& arguments) const {
        const auto& chain = arguments.chain;
        const auto& target = buffer(0);
        const auto words = covered(arguments.count, shared::workgroup_size);
        auto* stamps = target.line_stamps.as<std::uint64_t>();
        auto& contents = *target.contents;
        require_inside(target, {shared::word_of_element(chain, chain.count - 1), 1});
        const auto first_word = shared::word_at(chain, arguments.first_position);
        auto word = first_word;
        for (std::uint32_t index = 0; index < words; ++index) {
            const auto next = shared::word_at(chain, arguments.first_position + index + 1);
            contents.write(word, next);
            stamps[4ULL * word / Card::line_bytes] = ++setting_->card->lines.arrivals;  // what is written stays cached
            word = next;
        }
        return delivering(move_bytes(*setting_, here(), target.end(), 32 * words, false), target, first_word);
    }

    Cost operator()(const shared::PatternArguments& arguments) const {
        const auto& target = buffer(0);
        const WordRange words{arguments.first_word, covered(arguments.count, shared::pattern_words_per_workgroup),
                              arguments.step_words};
        const bool fills = dispatch_->variant == shared::pattern_fills;
        if (fills) {
            require_inside(target, words);
            target.contents->fill_pattern(words, arguments.key);
        } else {
            count(1, 0, shared::tally_errors, mismatches(target, words, arguments.key));
        }
        count(1, 0, shared::tally_workgroups, divide_up(words.count, shared::pattern_words_per_workgroup));
        const auto bytes = words.count * std::min(4 * words.step, Card::line_bytes);
        setting_->card->lines.arrivals += bytes / Card::line_bytes;
        return delivering(fills ? move_bytes(*setting_, here(), target.end(), bytes, false)
                                : move_bytes(*setting_, target.end(), here(), bytes, false),
                          target, words.first);
    }

    Cost operator()(const shared::ReadArguments& arguments) const {
        const auto& source = buffer(0);
        auto& card = *setting_->card;
        const auto workgroups = covered(arguments.workgroups, 1);
        const auto size_bytes = 16ULL * shared::tile_vectors * arguments.tiles;
        const auto bytes = workgroups * arguments.steps * shared::tiles_per_step * shared::tile_vectors * 16;
        count(1, arguments.tally, shared::tally_errors, mismatches(source, {0, size_bytes / 4}, arguments.key));
        count(1, arguments.tally, shared::tally_workgroups, workgroups);

        // A buffer that fits the cache misses for one lap, and a larger one always.
        const bool fits = size_bytes <= card.lines.entries * Card::line_bytes;
        const bool warm = card.lines.hits(source.whole_stamp, source.home == &card ? 0 : card.lines_at_submission);
        const std::uint64_t missed = !fits ? bytes : warm ? 0 : std::min<std::uint64_t>(bytes, size_bytes);
        card.lines.arrivals += fits ? 0 : bytes / Card::line_bytes;
        auto cost = move_bytes(*setting_, source.end(), here(), missed, false);
        cost.fixed_ns += static_cast<double>(bytes - missed) / (size_bytes <= l1_bytes ? l1_gb_per_s : l2_gb_per_s) *
                         setting_->slowdown;
        return delivering(cost, source, 0);
    }

    Cost operator()(const shared::CopyArguments& arguments) const {
        const WordRange words{4ULL * arguments.first_vector,
                              4 * covered(arguments.count, shared::copy_vectors_per_workgroup)};
        return copy_words(*setting_, buffer(0), buffer(1), words, words.first);
    }

    /// This is how long it polls. The rings are answered as they come, by the timeline.
    Cost operator()(const shared::DoorbellArguments& arguments) const {
        constexpr double polls_per_round = 32;
        return {.fixed_ns = arguments.poll_rounds * polls_per_round * setting_->card->model.vram_load_ns};
    }

private:
    [[nodiscard]] const Buffer& buffer(std::size_t binding) const {
        return as_simulated(dispatch_->buffers.at(binding));
    }
    [[nodiscard]] End here() const { return setting_->card->index; }

    /// Too few workgroups leave the rest undone.
    [[nodiscard]] std::uint64_t covered(std::uint64_t wanted, std::uint64_t per_workgroup) const {
        return std::min(wanted, dispatch_->workgroups * per_workgroup);
    }

    static std::uint64_t loads_in(const shared::ChaseArguments& chase) {
        return std::uint64_t{chase.rounds} * shared::loads_per_round;
    }

    static std::uint64_t mismatches(const Buffer& source, WordRange words, std::uint32_t key) {
        require_inside(source, words);
        return source.contents->count_mismatches(words, key);
    }

    void count(std::size_t binding, std::uint32_t tally, std::uint32_t field, std::uint64_t more) const {
        auto& tallies = *buffer(binding).contents;
        const auto word = shared::tally_word(tally, 1, field);
        tallies.write(word, tallies.read(word) + static_cast<std::uint32_t>(more));
    }

    [[nodiscard]] Cost report(const shared::ChaseArguments& chase, std::uint32_t end_word, std::uint32_t warming_sum,
                              const Loads& loads) const {
        constexpr auto report_words = sizeof(shared::ChaseReport) / 4;
        const auto first = chase.report * report_words;
        require_inside(buffer(1), {first, report_words});
        auto& reports = *buffer(1).contents;
        reports.write(first + offsetof(shared::ChaseReport, end_word) / 4, end_word);
        reports.write(first + offsetof(shared::ChaseReport, rounds_plus_one) / 4, chase.rounds + 1);
        reports.write(first + offsetof(shared::ChaseReport, warming_sum) / 4, warming_sum);
        return delivering({.fixed_ns = loads.spent_ns, .route = loads.route}, buffer(1), first);
    }

    const gpu::Dispatch* dispatch_;
    const Setting* setting_;
};

struct KernelName {
    std::string_view operator()(const shared::ChaseArguments& /*kernel*/) const { return "chase"; }
    std::string_view operator()(const shared::CopyArguments& /*kernel*/) const { return "shader_copy"; }
    std::string_view operator()(const shared::DoorbellArguments& /*kernel*/) const { return "doorbell"; }
    std::string_view operator()(const shared::LoadedArguments& /*kernel*/) const { return "loaded"; }
    std::string_view operator()(const shared::PatternArguments& /*kernel*/) const { return "pattern"; }
    std::string_view operator()(const shared::ReadArguments& /*kernel*/) const { return "read"; }
    std::string_view operator()(const shared::TailArguments& /*kernel*/) const { return "tail"; }
    std::string_view operator()(const shared::WriteChainArguments& /*kernel*/) const { return "write_chain"; }
};

}  // namespace

Cost carry_out(const gpu::Command& command, const Setting& setting) {
    Cost cost;
    if (const auto* dispatch = std::get_if<gpu::Dispatch>(&command)) {
        cost = std::visit(Kernels(*dispatch, setting), dispatch->kernel);
        cost.bytes /= setting.card->own_share();
        cost.fixed_ns = cost.fixed_ns == unlimited
                            ? unlimited
                            : setting.card->end_of_work(setting.now_ns, command_ns + cost.fixed_ns) - setting.now_ns;
        return cost;
    }
    if (const auto* copy = std::get_if<gpu::Copy>(&command)) {
        cost = copy_words(setting, as_simulated(copy->from), as_simulated(copy->to),
                          {copy->from_offset_bytes / 4, copy->size_bytes / 4}, copy->to_offset_bytes / 4);
        if (copy->as_image && copy->size_bytes > gpu::Queue::unbroken_copy_bytes) {
            const auto& model = setting.card->model;
            const bool uploads = as_simulated(copy->from).home == nullptr;
            cost.bytes /= uploads ? model.upload_image_speedup : model.download_image_speedup;
        }
    } else if (const auto* fill = std::get_if<gpu::Fill>(&command)) {
        as_simulated(fill->buffer).contents->clear();
    }
    cost.fixed_ns += command_ns;
    return cost;
}

std::string_view name_of(const gpu::Command& command) {
    if (const auto* dispatch = std::get_if<gpu::Dispatch>(&command)) {
        return std::visit(KernelName(), dispatch->kernel);
    }
    return std::holds_alternative<gpu::Copy>(command)   ? "copy"
           : std::holds_alternative<gpu::Fill>(command) ? "fill"
                                                        : "barrier";
}

std::vector<const Buffer*> buffers_of(const gpu::Command& command) {
    std::vector<const Buffer*> buffers;
    if (const auto* dispatch = std::get_if<gpu::Dispatch>(&command)) {
        for (const auto* buffer : dispatch->buffers) {
            buffers.push_back(&as_simulated(buffer));
        }
    } else if (const auto* copy = std::get_if<gpu::Copy>(&command)) {
        buffers = {&as_simulated(copy->from), &as_simulated(copy->to)};
    } else if (const auto* fill = std::get_if<gpu::Fill>(&command)) {
        buffers = {&as_simulated(fill->buffer)};
    }
    return buffers;
}

}  // namespace slotbench::simulator
