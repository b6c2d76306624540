#include "../commands.h"

namespace sightline::cli {

Result<int> extract(const std::string& /*path*/, const std::string& /*directory*/) {
  return Error{"This build has no extract command."};
}

}  // namespace sightline::cli
