#include <gmock/gmock.h>

#include "monitor/model/output_lines.h"

namespace sightline::monitor {
namespace {

using testing::ElementsAre;

TEST(Output, JoinsPiecesAndDropsTerminalControls) {
  OutputLines lines;
  for (const char* piece : {"\033[1;3", "1mred\033[0m\r", "\n10%\r99%\na\tb", "\nrest"}) lines.append(piece);
  EXPECT_THAT(lines.take_finished(), ElementsAre("red", "99%", "a       b"));
  EXPECT_EQ(lines.unfinished(), "rest");
}

TEST(Output, IsBoundedEvenWithoutLineBreaks) {
  OutputLines lines;
  lines.append(std::string(3 * OutputLines::kMostLines * OutputLines::kLongestLine, 'x') + "end");
  const auto finished = lines.take_finished();
  ASSERT_EQ(finished.size(), OutputLines::kMostLines);
  EXPECT_EQ(finished.back().size(), OutputLines::kLongestLine);
  EXPECT_EQ(lines.unfinished(), "end");
}

}  // namespace
}  // namespace sightline::monitor
