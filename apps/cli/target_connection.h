// Reaching a running target from a terminal. Every wait has a limit, and ends in a diagnosis.
#pragma once

#include "base/os/clock.h"
#include "ipc/target_client.h"

namespace sightline::cli {

constexpr int64_t kTimeToAnswer = 5 * os::kSecond;

// Reads the messages that open every connection.
Status await_greeting(TargetClient& client, int64_t deadline);
// Greeted already.
Result<TargetClient> connect_to(uint32_t pid);
Error no_answer_from(uint32_t pid);

}  // namespace sightline::cli
