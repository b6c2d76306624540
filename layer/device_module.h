// A part of the layer that only some launches need. It has state of its own for each device, and puts its
// hooks around the layer's, so that other launches pay nothing for it.
#pragma once

#include <memory>

#include "base/options.h"
#include "capture/blob.h"

namespace sightline::layer {

struct Device;
class DevicePlan;

// In the order in which they start, so the last one's hooks are the outermost.
enum class ModuleId : uint8_t { kPipelines, kMemory, kCounters, kImages, kDisplay };
constexpr size_t kModules = 5;

// The running capture, as the service thread lends it out.
class BlobWriter {
 public:
  virtual uint32_t capture() const = 0;
  virtual Mode mode() const = 0;
  // Writes to the file at once. A failure ends the capture, and a JSON file takes no blobs.
  virtual void add(const Blob& blob) = 0;

 protected:
  ~BlobWriter() = default;
};

class DeviceModule {
 public:
  // It is destroyed before the device, whose work has finished by then unless it is lost.
  virtual ~DeviceModule() = default;
  // Once the device exists. It may replace entries of `Device::exposed` that are not null, and its hooks must
  // then call the old ones. They must not throw, and must only pass on the calls of an inherited device.
  virtual void start(Device& device) = 0;
  // On the service thread, every 10 ms of a capture and once more at its end.
  virtual void write(BlobWriter& /*writer*/) {}
  // On any thread. While it is true, neither the capture nor the device ends, for up to half a minute.
  virtual bool has_unwritten(uint32_t /*capture*/) { return false; }
};

// Each module has one, which may add to the plan. It gives null if the launch does not need the module, and
// is called again if the driver refuses the plan.
using ModulePlanner = std::unique_ptr<DeviceModule> (*)(DevicePlan& plan, const Options& options);

}  // namespace sightline::layer
