#include <cmath>

#include "../output.h"
#include "capture/load.h"
#include "comparison_forms.h"

namespace sightline::cli {

Result<int> compare(const CompareRequest& request) {
  const std::optional<double> limit = request.fail_above_percent;
  if (limit && (!std::isfinite(*limit) || *limit < 0))
    return Error{"--fail-above takes a percentage of 0 or more, such as 5."};
  const auto base = load_capture(request.base);
  if (!base) return base.error();
  const auto changed = load_capture(request.changed);
  if (!changed) return changed.error();

  Progress progress;
  const diff::Comparison comparison = *diff::compare_captures(*base, *changed, progress);
  const auto form = request.as_json       ? comparison_as_json
                    : request.as_markdown ? comparison_as_markdown
                                          : comparison_as_text;
  if (const Status printed = print(form(comparison, request)); !printed) return printed.error();
  return limit && !diff::passes_gate(comparison, *limit) ? 1 : 0;
}

}  // namespace sightline::cli
