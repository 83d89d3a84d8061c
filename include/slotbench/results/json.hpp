#pragma once

#include <string>
#include <string_view>
#include <variant>

#include "slotbench/base/error.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/results/machine_check.hpp"
#include "slotbench/results/result.hpp"

namespace slotbench::results {

inline constexpr std::uint64_t largest_file_bytes = 64 * MiB;

/// Sound JSON that never was a result, as against a result that is damaged.
class NotAResult : public Error {
public:
    NotAResult()
        : Error(ExitCode::bad_input,
                "it is JSON, but no slotbench result, which has schema_version and benchmarks. Name a file that "
                "`slotbench run` saved") {}
    explicit NotAResult(const std::string& message) : Error(ExitCode::bad_input, message) {}
};

/// The text of a result file.
std::string to_json(const Result& result);
std::string to_json(const MachineCheck& check);

/// On one line, as a child process reports it. Reading throws Error(bad_input).
std::string to_json_line(const PeerCopy& copy);
PeerCopy peer_copy_from_line(std::string_view line);

/// What `run` saves, or what `check` does.
using SavedFile = std::variant<Result, MachineCheck>;

/// Reads the bytes of a result file, in any encoding that decode_text knows. Throws NotAResult, or Error(bad_input)
/// with the cause.
SavedFile parse_saved_file(std::string_view bytes);

/// The same, where only a run's result will do.
Result from_json(std::string_view bytes);

}  // namespace slotbench::results
