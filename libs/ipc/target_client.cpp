#include "ipc/target_client.h"

#include "base/text.h"

namespace sightline {

pb::ipc::Configure live_changes(const Options& before, const Options& after) {
  pb::ipc::Configure changes;
  for (const OptionSpec& spec : option_specs()) {
    if (!spec.is_live || spec.print(before) == spec.print(after)) continue;
    pb::ipc::Setting& setting = *changes.add_settings();
    setting.set_variable(spec.variable);
    setting.set_value(spec.print(after));
  }
  return changes;
}

Result<TargetClient> TargetClient::connect(const TargetAddress& address) {
  auto socket = os::LocalSocket::connect(address.socket_path);
  if (!socket) return socket.error();
  return TargetClient(address, std::move(*socket));
}

TargetClient::TargetClient(TargetAddress address, os::LocalSocket socket)
    : address_(std::move(address)), connection_(std::move(socket)) {}

std::vector<pb::ipc::Event> TargetClient::poll() {
  std::vector<pb::ipc::Event> events;
  if (!is_open()) return events;
  connection_.flush();
  for (const std::string& message : connection_.receive()) {
    pb::ipc::Event event;
    if (const Status accepted = accept(message, event); !accepted) {
      failure_ = accepted.error();
      connection_.close();
      break;
    }
    events.push_back(std::move(event));
  }
  return events;
}

Status TargetClient::accept(const std::string& message, pb::ipc::Event& event) {
  if (!event.ParseFromString(message) || !(has_hello() || event.has_hello())) {
    return Error{concat("Process ", address_.pid,
                        " sent a message that makes no sense; restart it with this copy of Sightline.")};
  }
  if (event.has_hello()) {
    if (event.hello().protocol_version() != kProtocolVersion) {
      return Error{concat("Process ", address_.pid, " speaks protocol version ",
                          event.hello().protocol_version(), ", not ", kProtocolVersion,
                          "; restart it with this copy of Sightline.")};
    }
    hello_ = event.hello();
  }
  if (event.has_target()) target_status_ = event.target();
  if (event.has_capture()) {
    (event.capture().kind() == pb::ipc::KIND_FLIGHT ? flight_status_ : capture_status_) = event.capture();
  }
  return {};
}

bool TargetClient::is_capturing() const {
  const pb::ipc::CaptureState state = capture_status_.state();
  return state == pb::ipc::STATE_ARMED || state == pb::ipc::STATE_RECORDING ||
         state == pb::ipc::STATE_FINISHING;
}

void TargetClient::subscribe(bool metrics) {
  pb::ipc::Request request;
  request.mutable_subscribe()->set_metrics(metrics);
  send(std::move(request));
}

uint64_t TargetClient::start_capture(const pb::ipc::StartCapture& capture) {
  pb::ipc::Request request;
  *request.mutable_start_capture() = capture;
  return send(std::move(request));
}

uint64_t TargetClient::stop_capture() {
  pb::ipc::Request request;
  request.mutable_stop_capture();
  return send(std::move(request));
}

uint64_t TargetClient::configure(const pb::ipc::Configure& changes) {
  pb::ipc::Request request;
  *request.mutable_configure() = changes;
  return send(std::move(request));
}

uint64_t TargetClient::send(pb::ipc::Request request) {
  request.set_id(++last_request_id_);
  connection_.send(request.SerializeAsString());
  return last_request_id_;
}

}  // namespace sightline
