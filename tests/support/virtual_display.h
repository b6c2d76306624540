#pragma once

#include <string>

#include "support/child.h"

namespace sightline::test {

// A private Xvfb with no window manager, ready for clients once constructed.
class VirtualDisplay {
 public:
  // On a busy machine a key's release can come late, so a test that counts presses needs kOff.
  enum class KeyRepeat : bool { kOff, kOn };

  explicit VirtualDisplay(int width = 1600, int height = 1000, KeyRepeat repeat = KeyRepeat::kOff);
  ~VirtualDisplay();

  // The value for DISPLAY.
  const std::string& name() const { return name_; }

 private:
  Child server_;
  std::string name_;
};

}  // namespace sightline::test
