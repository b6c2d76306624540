#include <sys/socket.h>

#include <csignal>

#include "monitor/os/peer.h"

namespace sightline::os {

void end_peer(int socket, Ending ending) {
  ucred peer{};
  socklen_t size = sizeof peer;
  if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.pid <= 0) return;
  kill(peer.pid, ending == Ending::kForce ? SIGKILL : SIGTERM);
}

}  // namespace sightline::os
