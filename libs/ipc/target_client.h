// One connection to a profiled process. Nothing blocks: call poll() when descriptor() has input.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/options.h"
#include "ipc/connection.h"
#include "ipc/discovery.h"
#include "ipc/protocol.pb.h"

namespace sightline {

// The options that a running process can change and that differ between the two. It may be empty.
pb::ipc::Configure live_changes(const Options& before, const Options& after);

class TargetClient {
 public:
  static Result<TargetClient> connect(const TargetAddress& address);
  TargetClient(TargetAddress address, os::LocalSocket socket);

  const TargetAddress& address() const { return address_; }
  int descriptor() const { return connection_.descriptor(); }
  // False once the process has gone or failure() is set. The poll() that finds out still returns events.
  bool is_open() const { return connection_.is_open(); }
  // Set if the process speaks another version of the protocol, or none.
  const std::optional<Error>& failure() const { return failure_; }

  // The events that have arrived, in order.
  std::vector<pb::ipc::Event> poll();

  // The latest of each that poll() has returned; empty messages before that.
  bool has_hello() const { return hello_.protocol_version() != 0; }
  const pb::ipc::Hello& hello() const { return hello_; }
  const pb::ipc::TargetStatus& target_status() const { return target_status_; }
  const pb::ipc::CaptureStatus& capture_status() const { return capture_status_; }
  // Saving the flight recorder has a status of its own, since it can overlap another capture.
  const pb::ipc::CaptureStatus& flight_status() const { return flight_status_; }
  // Armed, recording or finishing.
  bool is_capturing() const;

  void subscribe(bool metrics = true);
  // Each returns the request_id that its Reply will carry.
  uint64_t start_capture(const pb::ipc::StartCapture& capture = {});
  uint64_t stop_capture();
  uint64_t configure(const pb::ipc::Configure& changes);

 private:
  uint64_t send(pb::ipc::Request request);
  Status accept(const std::string& message, pb::ipc::Event& event);

  TargetAddress address_;
  Connection connection_;
  std::optional<Error> failure_;
  uint64_t last_request_id_ = 0;
  pb::ipc::Hello hello_;
  pb::ipc::TargetStatus target_status_;
  pb::ipc::CaptureStatus capture_status_;
  pb::ipc::CaptureStatus flight_status_;
};

}  // namespace sightline
