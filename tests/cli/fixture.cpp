#include "fixture.h"

#include "launch/words.h"

namespace sightline::test {

Command CommandLine::command(std::string_view line) const {
  return {*split_words(line), environment, scratch.path()};
}

Command CommandLine::sightline_command(std::string_view line) const {
  return command(concat(quote_word(product_program("sightline")), " ", line));
}

Json CommandLine::json_of(std::string_view line) const {
  const Outcome outcome = sightline(line);
  EXPECT_EQ(outcome.status, 0) << outcome;
  return Json::parse(outcome.out);
}

Json CommandLine::wait_for_targets(size_t count) const {
  Json targets;
  const auto has_device = [](const Json& target) { return !target["devices"].empty(); };
  const bool listed = wait_until([&] {
    targets = json_of("list --json");
    return targets.size() == count && std::all_of(targets.begin(), targets.end(), has_device);
  });
  if (!listed) throw std::runtime_error("The targets never appeared: " + targets.dump());
  return targets;
}

void LaunchedCube::start(std::string_view options) {
  launcher.emplace(
      sightline_command(concat("run --capture-dir shots ", options, " -- vkcube --width 100 --height 100")));
  pid = wait_for_targets(1)[0]["pid"];
}

void LaunchedCube::wait_for_capture_to_hold_a_frame() const {
  ASSERT_TRUE(wait_until([&] { return !captures().empty(); }));
  ASSERT_TRUE(wait_until([&] {
    const Outcome report = sightline("report --json " + captures().back());
    return report.status == 0 && Json::parse(report.out)["frames"]["measured"] > 0;
  }));
}

Words chrome_slices(const std::string& path, std::string_view category) {
  const Json trace = Json::parse(contents_of(path));
  Words names;
  for (const Json& event : trace.at("traceEvents")) {
    if (event.at("ph") == "X" && event.at("cat") == category) names.push_back(event.at("name"));
  }
  return names;
}

std::vector<uint64_t> whole_frames(const Store& store) {
  std::vector<uint64_t> numbers;
  if (store.main_frames() == nullptr) return numbers;
  for (const Frame& frame : store.main_frames()->frames) {
    if (!frame.cut) numbers.push_back(frame.number);
  }
  return numbers;
}

}  // namespace sightline::test
