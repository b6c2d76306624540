#include "../commands.h"

namespace sightline::cli {

Result<int> compare(const CompareRequest& /*request*/) {
  return Error{"This build has no compare command."};
}

}  // namespace sightline::cli
