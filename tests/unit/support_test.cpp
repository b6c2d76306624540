// Other suites take these helpers' silence for success, so they must be shown to speak.
#include <gmock/gmock.h>

#include <csignal>

#include "support/child.h"

namespace sightline::test {
namespace {

TEST(Support, AChildsOutcomeIsReportedFaithfully) {
  const ScratchDirectory scratch;
  const Environment environment = with(clean_environment(scratch), {{"WORD", "set"}});
  const Outcome outcome = run({{"sh", "-c", "echo $WORD; pwd >&2; exit 3"}, environment, scratch.path()});
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.out, "set\n");
  EXPECT_EQ(outcome.err, scratch.path() + "\n");

  const Outcome stuck = run({{"sleep", "1000"}, environment}, 10 * os::kMillisecond);
  EXPECT_TRUE(stuck.timed_out);
  EXPECT_EQ(stuck.status, 128 + SIGKILL);
}

}  // namespace
}  // namespace sightline::test
