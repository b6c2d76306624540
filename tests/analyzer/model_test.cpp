#include <gmock/gmock.h>

#include "analyzer/sample_capture.h"
#include "support/scratch.h"
#include "support/slices.h"
#include "trace_analyzer/model/description.h"

namespace sightline::analyzer {
namespace {

using test::SampleCapture;
using testing::ElementsAre;
using testing::HasSubstr;

Document document_of(const std::string& bytes) {
  const test::ScratchDirectory scratch;
  return {"sample", test::open_capture(scratch.write("sample.sltrace", bytes))};
}

std::string value_of(const Description& description, std::string_view name) {
  for (const Section& section : description.sections) {
    for (const Property& property : section.properties) {
      if (property.name == name) return property.value;
    }
  }
  return "(absent)";
}

TEST(Description, MarksUntimedCoarseAndEstimatedTimes) {
  const Document document = document_of(SampleCapture{}.bytes());
  const auto commands = test::slices(document.store, category::kCommand);
  const Description timed = describe_slice(document, commands[0].ref);
  EXPECT_THAT(timed.cautions, testing::IsEmpty());
  EXPECT_EQ(value_of(timed, "Duration"), "300 µs");
  EXPECT_EQ(value_of(timed, "vertexCount"), "36");
  EXPECT_EQ(value_of(timed, "Submit to start"), "1.50 ms");
  const Description untimed = describe_slice(document, commands[7].ref);
  EXPECT_THAT(untimed.cautions, ElementsAre(HasSubstr("Untimed")));
  EXPECT_EQ(value_of(untimed, "Duration"), "n/a");
  EXPECT_THAT(describe_slice(document, commands[8].ref).cautions, ElementsAre(HasSubstr("Coarse")));

  const Document estimated = document_of(SampleCapture{.calibrated = false}.bytes());
  const Description pass = describe_slice(estimated, test::slices(estimated.store, category::kPass)[0].ref);
  EXPECT_THAT(pass.cautions, ElementsAre(HasSubstr("Estimated")));
  EXPECT_THAT(value_of(pass, "Submit to start"), HasSubstr("estimated"));
}

TEST(Description, SummarisesFramesOrSaysWhyItCannot) {
  const Description summary = describe_capture(document_of(SampleCapture{}.bytes()));
  EXPECT_EQ(value_of(summary, "Count"), "60 (59 in statistics)");
  EXPECT_EQ(value_of(summary, "1% low"), "25.0 fps");
  EXPECT_EQ(value_of(summary, "Mean GPU busy"), "9.50 ms");
  EXPECT_EQ(value_of(summary, "Command"), "./game --level harbour");
  EXPECT_THAT(value_of(describe_capture(document_of(SampleCapture{.frames = 1}.bytes())), "Statistics"),
              HasSubstr("n/a"));
}

}  // namespace
}  // namespace sightline::analyzer
