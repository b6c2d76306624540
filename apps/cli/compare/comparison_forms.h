// A comparison for people, for scripts and for a pull request.
#pragma once

#include "../commands.h"
#include "compare/comparison.h"

namespace sightline::cli {

std::string comparison_as_text(const diff::Comparison& comparison, const CompareRequest& request);
std::string comparison_as_markdown(const diff::Comparison& comparison, const CompareRequest& request);
std::string comparison_as_json(const diff::Comparison& comparison, const CompareRequest& request);

}  // namespace sightline::cli
