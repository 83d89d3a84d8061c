#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace slotbench::net {

/// The token in this file, else in SLOTBENCH_TOKEN, without the space around it. Throws Error(bad_input).
std::optional<std::string> read_token(const std::optional<std::string>& file);

/// 128 unpredictable bits in hexadecimal.
std::string random_text();

/// HMAC-SHA-1 (RFC 2104) in hexadecimal.
std::string hmac(std::string_view key, std::string_view text);

/// What a client answers to a server's challenge. It shows that the client has the token without giving it away.
std::string proof_of(std::string_view token, std::string_view challenge);

/// Takes as long wherever the first difference is.
bool is_right_proof(std::string_view proof, std::string_view token, std::string_view challenge);

}  // namespace slotbench::net
