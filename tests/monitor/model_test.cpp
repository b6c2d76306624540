#include <gmock/gmock.h>

#include "monitor/model/output_lines.h"

namespace sightline::monitor {
namespace {

TEST(Output, JoinsPiecesAndDropsTerminalControls) {
  OutputLines lines;
  for (const char* piece : {"\033[1;3", "1mred\033[0m\r", "\n10%\r99%\na\tb", "\nrest"}) lines.append(piece);
  EXPECT_EQ(lines.tail(), "red\n99%\na       b\nrest");
  EXPECT_EQ(lines.tail(1), "a       b\nrest");
}

TEST(Output, IsBoundedEvenWithoutLineBreaks) {
  OutputLines lines;
  lines.append(std::string(3 * OutputLines::kMostLines * OutputLines::kLongestLine, 'x') + "end");
  EXPECT_EQ(lines.finished_count(), 3 * OutputLines::kMostLines);
  EXPECT_EQ(lines.tail().size(), OutputLines::kMostLines * (OutputLines::kLongestLine + 1) + 3);
  EXPECT_EQ(lines.unfinished(), "end");
}

}  // namespace
}  // namespace sightline::monitor
