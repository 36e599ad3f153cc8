// Keys that are each in range can together need more memory than a host has. These refuse that.
#pragma once

#include "base/param.h"
#include "gpu/occupancy.h"

namespace warpsim {

// Once one SM is built, as it declares the keys.
void check_size_of_sms(const Scope& root, int sm_count, const SmResources& sm);

// The registers and shared memory of the blocks that would be resident at once.
void check_size_of_launch(const Launch& launch, const BlockNeeds& needs, std::int64_t most_blocks);

}  // namespace warpsim
