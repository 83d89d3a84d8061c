#include "slotbench/net/token.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <rapidjson/encodedstream.h>

#include "slotbench/base/text.hpp"
#include "slotbench/host/files.hpp"
#include "slotbench/host/process.hpp"
#include "slotbench/net/system.hpp"

namespace slotbench::net {
namespace {

std::string token_in_file(const std::string& file) {
    std::string token;
    try {
        // Without a byte order mark a token is any bytes, such as those of /dev/urandom.
        const auto bytes = host::read_file(host::path_from(file), 4096);
        rapidjson::MemoryStream stored(bytes.data(), bytes.size());
        const bool is_marked = rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream>(stored).HasBOM();
        token = trim(is_marked ? decode_text(bytes) : bytes);
    } catch (const Error& error) {
        throw Error(ExitCode::bad_input, fmt::format("cannot use the token file {}: {}", file, error.what()));
    }
    if (token.empty()) {
        throw Error(ExitCode::bad_input,
                    fmt::format("the token file {} is empty. Put the same long random text in it on both ends.", file));
    }
    return token;
}

}  // namespace

std::optional<std::string> read_token(const std::optional<std::string>& file) {
    if (file) {
        return token_in_file(*file);
    }
    const std::string token(trim(host::environment_variable("SLOTBENCH_TOKEN").value_or("")));
    return token.empty() ? std::nullopt : std::optional(token);
}

std::string random_text() {
    return fmt::format("{:02x}", fmt::join(random_value<std::array<unsigned char, 16>>(), ""));
}

std::string hmac(std::string_view key, std::string_view text) {
    return fmt::format("{:02x}", fmt::join(hmac_sha1(key, text), ""));
}

std::string proof_of(std::string_view token, std::string_view challenge) {
    return hmac(token, fmt::format("slotbench client {}", challenge));
}

bool is_right_proof(std::string_view proof, std::string_view token, std::string_view challenge) {
    const auto right = proof_of(token, challenge);
    if (proof.size() != right.size()) {
        return false;
    }
    int differences = 0;
    for (std::size_t at = 0; at < right.size(); ++at) {
        differences |= proof[at] ^ right[at];
    }
    return differences == 0;
}

}  // namespace slotbench::net
