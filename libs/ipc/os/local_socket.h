// Non-blocking stream sockets between one user's processes. Nothing here raises a signal.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/os/file.h"

namespace sightline::os {

class LocalSocket {
 public:
  static Result<LocalSocket> connect(const std::string& path);
  // True if the file is a socket that nobody listens on any more.
  static bool is_stale(const std::string& path);

  explicit LocalSocket(Handle handle) : handle_(std::move(handle)) {}
  int descriptor() const { return handle_.get(); }

  // Each returns the number of bytes moved, which may be 0, or nothing once the peer has gone.
  std::optional<size_t> send(std::string_view bytes) const;
  std::optional<size_t> receive(char* buffer, size_t size) const;

 private:
  Handle handle_;
};

// Removes its file when destroyed.
class LocalListener {
 public:
  static Result<LocalListener> listen(const std::string& path);
  LocalListener(LocalListener&& other) noexcept
      : handle_(std::move(other.handle_)), path_(std::exchange(other.path_, {})) {}
  ~LocalListener();

  int descriptor() const { return handle_.get(); }
  // Nothing if nobody waits. Another user's connection is closed at once.
  std::optional<LocalSocket> accept() const;

 private:
  LocalListener(Handle handle, std::string path) : handle_(std::move(handle)), path_(std::move(path)) {}

  Handle handle_;
  std::string path_;
};

}  // namespace sightline::os
