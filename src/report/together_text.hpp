#pragma once

#include "slotbench/report/terminal.hpp"

namespace slotbench::report {

/// The rate from each GPU to each other. The first row and the first column hold the GPUs' numbers.
struct PeerMatrix {
    std::string title;
    std::vector<Row> rows;
};

/// Direct copies first, if any were made, and then those through host memory.
std::vector<PeerMatrix> peer_matrices(const results::MachineCheck& check);

/// Which cards pair best, and what there is to know of the routes. Empty if no pairs were tried.
std::string pairing_text(const results::MachineCheck& check);

/// A row for each GPU on each shared link, and for all at once, under a heading. Empty if there are none.
std::vector<Row> sharing_rows(const results::MachineCheck& check);

/// Whether together_text shows the notes that have this code.
bool is_note_on_several_gpus(std::string_view code);

/// Shared links and the matrix of pairs, for a judged check. It is shorter where all would not fit in `lines`.
std::string together_text(const results::MachineCheck& check, const Terminal& terminal, std::size_t lines,
                          bool details);

}  // namespace slotbench::report
