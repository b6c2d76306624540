// The reader of commands' texts, given losses and damage that the layer does not make on demand.
#include <gmock/gmock.h>

#include "base/text.h"
#include "capture/events/pipelines/command_reader.h"
#include "capture/timeline/chrome_json_writer.h"

namespace sightline {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class CommandTexts : public testing::Test {
 protected:
  // Gives "key=value" for texts, and the key alone for numbers.
  std::vector<std::string> read(std::string_view text, uint32_t sequence) {
    std::vector<Argument> arguments;
    reader_.read(text, sequence, arguments, sink_);
    std::vector<std::string> shown;
    for (const auto& [key, value] : arguments) {
      const auto* given = std::get_if<std::string_view>(&value);
      shown.push_back(given != nullptr ? concat(key, "=", *given) : std::string(key));
    }
    return shown;
  }

 private:
  CommandReader reader_;
  ChromeJsonWriter sink_{false};
};

TEST_F(CommandTexts, StateLastsWithinItsScopeUntilItIsForgotten) {
  EXPECT_THAT(read("@1\nr\nsa\t1\nsb\t2\n", 1), ElementsAre("state.a=1", "state.b=2"));
  EXPECT_THAT(read("@2\n", 2), IsEmpty());
  EXPECT_THAT(read("@1\nsa\n", 3), ElementsAre("state.b=2"));
  EXPECT_THAT(read("@1\nr\n", 4), IsEmpty());
}

TEST_F(CommandTexts, AfterALossNoStateIsShownUntilItStartsAfresh) {
  read("@1\nr\nsa\t1\n", 1);
  EXPECT_THAT(read("@1\nsb\t2\n", 3), ElementsAre(HasSubstr("commands before it were lost")));
  EXPECT_THAT(read("@1\n", 4), ElementsAre(HasSubstr("commands before it were lost")));
  EXPECT_THAT(read("@1\nr\nsc\t3\n", 5), ElementsAre("state.c=3"));
}

TEST_F(CommandTexts, DamagedLinesAreSkippedAndStateIsBounded) {
  EXPECT_THAT(read("@99\n\n\t\nix\ty\np\nq4294967295\t1\t99999999999999999999\nn-1\n?1", 1),
              ElementsAre("vertices", HasSubstr("newer Sightline")));
  std::string flood = "@1\nr\n";
  for (int i = 0; i < 5000; ++i) flood += concat("s", i, "\tx\n");
  EXPECT_EQ(read(flood, 2).size(), 256U);
}

}  // namespace
}  // namespace sightline
