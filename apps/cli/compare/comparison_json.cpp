#include "../output.h"
#include "compare/wording.h"
#include "comparison_forms.h"

namespace sightline::cli {
namespace {

// By the enums of the same names.
constexpr const char* kSubjectKeys[] = {"frame_ms", "cpu_busy_ms", "gpu_busy_ms", "pass"};
constexpr const char* kOutcomeKeys[] = {"slower", "faster",  "within_noise",
                                        "added",  "removed", "not_compared"};
constexpr const char* kMatchedByKeys[] = {"label_path", "name", "shaders", "position"};
constexpr const char* kStatisticKeys[] = {"typical", "mean"};

Json compared_capture_as_json(const std::string& path, const diff::FrameCounts& frames) {
  return {{"file", path}, {"frames", frames.all}, {"warm_up", frames.warm_up}, {"compared", frames.compared}};
}

Json measured_as_json(const diff::Measured& side) {
  const auto unless_empty = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  return {{"ms", or_null(side.ms)},
          {"timed_frames", side.timed},
          {"untimed_frames", side.untimed},
          {"name", unless_empty(side.title)},
          {"shaders", unless_empty(side.shaders)}};
}

Json change_as_json(const diff::Change& change, std::optional<double> limit) {
  const std::optional<diff::Estimate> estimate = diff::shown_estimate(change);
  return {{"name", change.title},
          {"kind", kSubjectKeys[static_cast<size_t>(change.subject)]},
          {"outcome", kOutcomeKeys[static_cast<size_t>(change.outcome)]},
          {"regression", limit ? Json(diff::is_regression(change, *limit)) : Json()},
          {"negligible", change.is_negligible},
          {"matched_by",
           change.matched_by ? Json(kMatchedByKeys[static_cast<size_t>(*change.matched_by)]) : Json()},
          {"statistic",
           change.estimate ? Json(kStatisticKeys[static_cast<size_t>(change.estimate->statistic)]) : Json()},
          {"change_ms", or_null(diff::difference_ms(change))},
          {"change_percent", estimate ? Json(estimate->percent) : Json()},
          {"low_percent", estimate ? Json(estimate->low_percent) : Json()},
          {"high_percent", estimate ? Json(estimate->high_percent) : Json()},
          {"base", measured_as_json(change.base)},
          {"new", measured_as_json(change.changed)}};
}

}  // namespace

std::string comparison_as_json(const diff::Comparison& comparison, const CompareRequest& request) {
  const std::optional<double> limit = request.fail_above_percent;
  Json changes = Json::array();
  Json regressions = Json::array();
  for (const diff::Change& change : comparison.changes) {
    changes.push_back(change_as_json(change, limit));
    if (limit && diff::is_regression(change, *limit)) regressions.push_back(change.title);
  }
  return json_text({{"base", compared_capture_as_json(request.base, comparison.base_frames)},
                    {"new", compared_capture_as_json(request.changed, comparison.changed_frames)},
                    {"summary", diff::headline(comparison)},
                    {"confidence_percent", diff::kConfidencePercent},
                    {"fail_above_percent", or_null(limit)},
                    {"passed", limit ? Json(diff::passes_gate(comparison, *limit)) : Json()},
                    {"regressions", limit ? regressions : Json()},
                    {"missing", comparison.missing},
                    {"warnings", comparison.warnings},
                    {"changes", changes}},
                   2);
}

}  // namespace sightline::cli
