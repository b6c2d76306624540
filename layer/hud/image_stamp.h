// Puts the HUD into one swapchain image.
//
// A compute shader paints the picture into a canvas when it has changed, and each present copies that into
// the image. So one path serves every format and every queue that can compute, and the panel is opaque:
// nothing piles up in an image that is presented again.
//
// A program may redraw only part of an image. What lies under the HUD is therefore saved, and put back where
// the HUD shrinks or goes. The buffer has three regions: the picture, the saved pixels, and the image's own.
#pragma once

#include <list>
#include <memory>

#include "base/result.h"
#include "layer/hud/device_objects.h"
#include "layer/hud/layout.h"

namespace sightline::layer::hud {

// What the images of one swapchain share.
struct Surface {
  Place place;
  Palette palette;

  uint32_t region_bytes() const { return place.most.width * place.most.height * palette.bytes_per_pixel; }
};

// Where a picture is painted once for all the images that one queue presents.
struct Canvas {
  Canvas(const Device& device, const Surface& surface, VkQueue presenter, uint32_t queue_family);

  VkQueue queue;
  uint32_t family;
  OwnedObjects objects;
  VkBuffer buffer;
  std::shared_ptr<const Picture> painted;
};

class ImageStamp {
 public:
  ImageStamp(const Device& device, const Pipeline& pipeline, const Surface& surface, VkImage image,
             std::shared_ptr<Canvas> canvas);

  VkQueue queue() const { return canvas_->queue; }
  bool has_picture() const { return painted_ != nullptr; }
  // Commands that leave the picture in the image, or with none, only what the program drew. They must be
  // submitted with the fence. Null if the GPU is so far behind that this image had better go without.
  Result<VkCommandBuffer> prepare(const std::shared_ptr<const Picture>& picture,
                                  const std::shared_ptr<Fence>& fence);
  bool is_idle();
  // Before it is destroyed. False if the GPU hangs.
  bool wait() const;

 private:
  struct Orders;
  // All that a recording depends on.
  struct Change {
    Size from;
    Size to;

    bool operator==(const Change&) const = default;
  };
  // What it takes to bring our copy of the picture up to date.
  enum class Update : uint8_t { kNothing, kFetch, kPaintAndFetch };
  struct Recording {
    VkCommandBuffer commands{};
    std::optional<Change> change;
  };
  // What one submit needs. There is a second if the image is presented again while the first is pending.
  struct Kit {
    explicit Kit(const Device& device) : objects(device) {}
    bool is_idle();

    OwnedObjects objects;
    VkBuffer buffer{};
    Orders* orders = nullptr;
    VkDescriptorSet set{};
    // One for each kind of update.
    std::array<Recording, 3> recordings;
    std::shared_ptr<Fence> pending;
  };

  void equip(Kit& kit) const;
  VkResult record(const Kit& kit, VkCommandBuffer commands, Change change, Update update) const;

  const Device& device_;
  const Pipeline& pipeline_;
  const Surface& surface_;
  VkImage image_;
  std::shared_ptr<Canvas> canvas_;
  OwnedObjects objects_;
  VkBuffer regions_;
  std::list<Kit> kits_;
  // In the buffer, and in the image unless the program has drawn over it.
  std::shared_ptr<const Picture> painted_;
};

}  // namespace sightline::layer::hud
