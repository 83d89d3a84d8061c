// A Point has room for all that any benchmark records, over 400 bytes, and a full result has hundreds. Packed, a point
// takes a bit for each field and the bytes of those that are set, which lets ten thousand results stay in memory.
#include <cstdint>
#include <cstring>

#include "slotbench/analysis/records.hpp"

namespace slotbench::analysis {
namespace {

template <class T>
void pack(const T& value, std::string& bytes) {
    if constexpr (requires { value.has_value(); }) {
        pack(*value, bytes);  // NOLINT(bugprone-unchecked-optional-access): only fields that are set get here
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        bytes.resize(bytes.size() + sizeof value);
        std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
    } else if constexpr (requires { value.size(); }) {
        pack(value.size(), bytes);
        for (const auto& item : value) {
            pack(item, bytes);
        }
    } else {
        const auto mask_at = bytes.size();
        std::uint64_t mask = 0;
        std::uint64_t bit = 1;
        pack(mask, bytes);
        T::fields(value, [&]<class Member>(const char* /*key*/, const Member& member, const auto&... /*rest*/) {
            if (member != Member{}) {
                mask |= bit;
                pack(member, bytes);
            }
            bit <<= 1U;
        });
        std::memcpy(&bytes[mask_at], &mask, sizeof mask);
    }
}

template <class T>
void unpack(std::string_view& bytes, T& value) {
    if constexpr (requires { value.has_value(); }) {
        unpack(bytes, value.emplace());
    } else if constexpr (std::is_trivially_copyable_v<T>) {
        bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
        bytes.remove_prefix(sizeof value);
    } else if constexpr (requires { value.size(); }) {
        std::size_t size = 0;
        unpack(bytes, size);
        value.resize(size);
        for (auto& item : value) {
            unpack(bytes, item);
        }
    } else {
        std::uint64_t mask = 0;
        unpack(bytes, mask);
        T::fields(value, [&]<class Member>(const char* /*key*/, Member& member, const auto&... /*rest*/) {
            member = Member{};
            if ((mask & 1U) != 0) {
                unpack(bytes, member);
            }
            mask >>= 1U;
        });
    }
}

}  // namespace

void pack_curves(Run& run) {
    std::string bytes;
    for (auto& entry : run.result.benchmarks) {
        if (entry.headline && entry.headline->ci95) {  // otherwise its interval comes from the samples
            entry.headline->samples = std::vector<double>();
        }
        for (auto& point : entry.points) {
            point.samples.clear();
        }
        bytes.clear();
        pack(entry.points, bytes);
        run.packed_curves.push_back(bytes);
        entry.points = std::vector<results::Point>();
    }
}

std::vector<results::Point> points_of(const Run& run, const results::Benchmark& entry) {
    auto points = entry.points;
    if (!run.packed_curves.empty()) {
        std::string_view bytes = run.packed_curves.at(&entry - run.result.benchmarks.data());
        unpack(bytes, points);
    }
    return points;
}

}  // namespace slotbench::analysis
