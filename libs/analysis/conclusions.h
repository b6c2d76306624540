// Everything that is concluded from a capture, for the report and the analyzer alike.
#pragma once

#include "analysis/run_verdict.h"

namespace sightline {

class Store;

struct Conclusions {
  // Of the store's main frames.
  RunVerdict verdict;
};

Conclusions conclude(const Store& store);

}  // namespace sightline
