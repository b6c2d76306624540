#include "../commands.h"

namespace sightline::cli {

Result<int> replay(const std::string& /*path*/, uint64_t /*frame*/, const std::string& /*output*/) {
  return Error{"This build has no replay command."};
}

}  // namespace sightline::cli
