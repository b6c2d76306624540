// Files for one test. Like all helpers here, these throw when the set-up fails, which fails the test.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sightline::test {

// A new private directory, removed with its contents. Its path is short enough to hold sockets.
class ScratchDirectory {
 public:
  ScratchDirectory();
  ScratchDirectory(const ScratchDirectory&) = delete;
  ScratchDirectory& operator=(const ScratchDirectory&) = delete;
  ~ScratchDirectory();

  const std::string& path() const { return path_; }
  std::string file(std::string_view name) const;
  // Both return the path.
  std::string write(std::string_view name, std::string_view content) const;
  std::string write_script(std::string_view name, std::string_view shell_commands) const;

 private:
  std::string path_;
};

// Empty if the file is missing.
std::string contents_of(const std::string& path);
// Sorted paths of the directory's entries whose names end so.
std::vector<std::string> files_ending(const std::string& directory, std::string_view ending);

}  // namespace sightline::test
