// What a slice on a thread means for a frame, told from its name and category.
#pragma once

#include <optional>
#include <vector>

#include "capture/store/store.h"

namespace sightline {

enum class Role : uint8_t {
  // A user's task, or any slice of an imported trace that is not a Vulkan call.
  kTask,
  // Named after a pipeline or an allocation. They lie inside the calls below.
  kCompile,
  kAllocation,
  kCompileCall,
  kAllocationCall,
  kWait,
  kIdleWait,
  kAcquire,
  kPresent,
  kSubmit,
  kOtherCall,
};

inline bool is_call(Role role) {
  return role >= Role::kCompileCall;
}

inline bool is_wait(Role role) {
  return role >= Role::kWait && role <= Role::kPresent;
}

// By NameId.
std::vector<Role> roles_of_names(const Store& store);
// The calls that delimit the frames of this track: kPresent or kSubmit.
Role delimiter_of(const Track& frames);

// Where the evidence is. The slice, if there is one, lies in the stretch of time.
struct Evidence {
  Interval time;
  std::optional<SliceRef> slice;
};

}  // namespace sightline
