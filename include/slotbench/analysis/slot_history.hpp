#pragma once

#include <map>
#include <string>
#include <vector>

#include "slotbench/analysis/pool.hpp"

namespace slotbench::analysis {

/// The pools of one slot, of which one must be chosen to stand against another slot.
class SlotHistory {
public:
    void add(const Pool& pool);

    /// The one that shares the most with `other`, so that the least else can be the cause of a difference.
    [[nodiscard]] const Pool& fairest_against(const Pool& other) const;

private:
    std::vector<const Pool*> pools_;
    std::map<std::string, std::vector<const Pool*>> by_conditions_;
};

}  // namespace slotbench::analysis
