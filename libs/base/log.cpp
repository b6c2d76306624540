#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/sink.h>

#include "base/os/process.h"
#include "base/text.h"

namespace sightline::log {
namespace {

// spdlog's own console sinks share a static mutex, which a fork can copy while it is locked, and let
// SIGPIPE reach the program.
class StandardErrorSink final : public spdlog::sinks::sink {
 public:
  void log(const spdlog::details::log_msg& message) override {
    const char* prefix = message.level == spdlog::level::warn ? "sightline: warning: " : "sightline: ";
    const std::string_view text(message.payload.data(), message.payload.size());
    os::write_to_standard_error(concat(prefix, to_printable(text), "\n"));
  }
  void flush() override {}
  void set_pattern(const std::string& /*pattern*/) override {}
  void set_formatter(std::unique_ptr<spdlog::formatter> /*formatter*/) override {}
};

// Never destroyed: the host's static destructors may still call into the layer.
spdlog::logger& logger() {
  static auto* instance = new spdlog::logger("sightline", std::make_shared<StandardErrorSink>());
  return *instance;
}

void write(spdlog::level::level_enum level, std::string_view message) noexcept {
  try {
    logger().log(level, spdlog::string_view_t(message.data(), message.size()));
  } catch (...) {
    os::write_to_standard_error("sightline: out of memory\n");
  }
}

}  // namespace

void info(std::string_view message) noexcept {
  write(spdlog::level::info, message);
}

void warning(std::string_view message) noexcept {
  write(spdlog::level::warn, message);
}

void error(std::string_view message) noexcept {
  write(spdlog::level::err, message);
}

}  // namespace sightline::log
