#pragma once

namespace sightline::layer {

struct Device;

// Draws the HUD into one device's swapchains.
class Overlay {
 public:
  explicit Overlay(Device& /*device*/) {}
};

}  // namespace sightline::layer
