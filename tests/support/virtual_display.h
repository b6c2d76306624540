#pragma once

#include <string>

#include "support/child.h"

namespace sightline::test {

// A private Xvfb with no window manager, ready for clients once constructed.
class VirtualDisplay {
 public:
  explicit VirtualDisplay(int width = 1600, int height = 1000);
  ~VirtualDisplay();

  // The value for DISPLAY.
  const std::string& name() const { return name_; }

 private:
  Child server_;
  std::string name_;
};

}  // namespace sightline::test
