#pragma once

namespace sightline::os {

enum class Ending : unsigned char { kAsk, kForce };

// Ends the process that listens at the other end of a socket. The kernel names it, since the PID that a
// process reports means another one outside its container.
void end_peer(int socket, Ending ending);

}  // namespace sightline::os
