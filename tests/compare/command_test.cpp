#include <nlohmann/json.hpp>

#include "base/text.h"
#include "capture/export.h"
#include "compare/made_up_run.h"
#include "layer/rig.h"

namespace sightline::test {
namespace {

class CompareCommand : public Rig {
 protected:
  Outcome sightline(std::vector<std::string> words) const {
    words.insert(words.begin(), product_program("sightline"));
    return run({words, bare(), scratch().path()});
  }

  void record(const std::string& file, const std::string& lighting_percent) const {
    const Outcome outcome =
        sightline({"record", "-o", file, "--", test_program("labelled-passes"), "60", lighting_percent});
    ASSERT_EQ(outcome.status, 0) << outcome;
  }

  void save(const std::string& file, const MadeUpRun& made) const {
    Progress progress;
    ASSERT_TRUE(export_capture(made_up(made), scratch().file(file), std::nullopt, progress));
  }

  void write_log(const std::string& file, int frame_ms, bool has_gpu_times) const {
    std::string log = concat("Application,ProcessID,SwapChainAddress,TimeInSeconds,MsBetweenPresents",
                             has_gpu_times ? ",MsGPUBusy\n" : "\n");
    for (int i = 1; i <= 100; ++i)
      log += concat("game.exe,1,0x1,", fixed_decimal(i * frame_ms / 1e3, 3), ",", frame_ms,
                    has_gpu_times ? ",5\n" : "\n");
    scratch().write(file, log);
  }
};

TEST_F(CompareCommand, CatchesAPlantedRegressionInARealProgramAndRefusesACutFile) {
  record("base.sltrace", "10");
  record("slow.sltrace", "1500");
  const Outcome slowed =
      sightline({"compare", "base.sltrace", "slow.sltrace", "--fail-above", "10", "--json"});
  EXPECT_EQ(slowed.status, 1) << slowed;
  const auto report = nlohmann::json::parse(slowed.out);
  EXPECT_THAT(report["regressions"].get<std::vector<std::string>>(),
              testing::Contains("Scene / Lighting / Dispatches"))
      << slowed;
  ASSERT_EQ(report["changes"].size(), 3 + 4) << slowed;
  EXPECT_EQ(report["changes"][5]["matched_by"], "label_path");
  EXPECT_EQ(report["changes"][5]["new"]["timed_frames"], report["new"]["compared"]);
  EXPECT_EQ(sightline({"compare", "base.sltrace", "slow.sltrace"}).status, 0);
  EXPECT_EQ(sightline({"compare", "base.sltrace", "base.sltrace", "--fail-above", "0"}).status, 0);

  const std::string whole = contents_of(scratch().file("base.sltrace"));
  scratch().write("cut.sltrace", whole.substr(0, whole.size() - 5));
  const Outcome cut = sightline({"compare", "base.sltrace", "cut.sltrace", "--fail-above", "1000"});
  EXPECT_EQ(cut.status, 1) << cut;
  EXPECT_THAT(cut.out, testing::HasSubstr("Missing: The new capture: The file is cut short"));
}

TEST_F(CompareCommand, KeepsNamesAsTextInEveryForm) {
  const std::string name = "<b>@all</b> | `x` \x1b[2J";
  save("base.json", {.passes = {{{name}, 2}}});
  save("new.pftrace", {.passes = {{{name}, 3}}});
  const Outcome text = sightline({"compare", "base.json", "new.pftrace", "--fail-above", "5"});
  EXPECT_EQ(text.status, 1) << text;
  EXPECT_THAT(text.out, testing::HasSubstr("REGRESSION: slower  label path"));
  EXPECT_EQ(text.out.find('\x1b'), std::string::npos);

  const Outcome markdown =
      sightline({"compare", "base.json", "new.pftrace", "--fail-above", "5", "--markdown"});
  EXPECT_THAT(markdown.out, testing::HasSubstr("| `` <b>@all</b> \\| `x` "));
  EXPECT_THAT(markdown.out, testing::HasSubstr("**`` Failed: "));

  const auto report = nlohmann::json::parse(sightline({"compare", "base.json", "new.pftrace", "--json"}).out);
  EXPECT_EQ(report["changes"][3]["name"], name + " / Draws");
  EXPECT_NEAR(report["changes"][3]["change_percent"].get<double>(), 50, 1);
  EXPECT_TRUE(report["passed"].is_null());
}

TEST_F(CompareCommand, JudgesFrameLogsByWhatTheyHold) {
  write_log("10.csv", 10, false);
  write_log("12.csv", 12, false);
  write_log("gpu.csv", 10, true);
  const Outcome same = sightline({"compare", "10.csv", "10.csv", "--fail-above", "5", "--json"});
  EXPECT_EQ(same.status, 0) << same;
  EXPECT_TRUE(nlohmann::json::parse(same.out)["changes"][2]["base"]["ms"].is_null());
  const Outcome slower = sightline({"compare", "10.csv", "12.csv", "--fail-above", "5"});
  EXPECT_EQ(slower.status, 1) << slower;
  EXPECT_THAT(slower.out, testing::HasSubstr("Failed: \"Frame time\" is surely slower by more than 5%."));
  const Outcome lost = sightline({"compare", "gpu.csv", "10.csv", "--fail-above", "5"});
  EXPECT_EQ(lost.status, 1) << lost;
  EXPECT_THAT(lost.out, testing::HasSubstr("Missing: The new capture has no GPU times."));
}

TEST_F(CompareCommand, RefusesBadInputWithOneSentence) {
  write_log("log.csv", 10, false);
  for (const char* limit : {"--fail-above=-1", "--fail-above=nan", "--fail-above=five"}) {
    const Outcome outcome = sightline({"compare", "log.csv", "log.csv", limit});
    EXPECT_EQ(outcome.status, 2) << outcome;
    EXPECT_THAT(outcome.err, testing::HasSubstr("--fail-above"));
  }
  const Outcome absent = sightline({"compare", "log.csv", "absent.sltrace", "--fail-above", "5"});
  EXPECT_EQ(absent.status, 2) << absent;
  EXPECT_THAT(absent.err, testing::HasSubstr("absent.sltrace"));
}

}  // namespace
}  // namespace sightline::test
