#include "layer/hud/image_stamp.h"

#include <algorithm>

namespace sightline::layer::hud {
namespace {

constexpr size_t kMostKits = 4;
// These two are also in hud.comp.
constexpr uint32_t kMendRun = 32;
constexpr uint32_t kWorkgroupSize = 32;

constexpr VkBufferUsageFlags kRegionUsage =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;

enum class Region : uint8_t { kPicture, kSaved, kFresh };

// Records barriers between steps that each depend on all before them.
class Steps {
 public:
  Steps(const DeviceTable& next, VkCommandBuffer commands, VkImage image)
      : next_(next), commands_(commands), image_(image) {}

  void then(VkPipelineStageFlags stage) { barrier(stage, layout_); }
  void then_copy(VkImageLayout layout) { barrier(VK_PIPELINE_STAGE_TRANSFER_BIT, layout); }
  void then_present() { barrier(VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, VK_IMAGE_LAYOUT_PRESENT_SRC_KHR); }

 private:
  void barrier(VkPipelineStageFlags stage, VkImageLayout layout) {
    constexpr VkAccessFlags kWrite = VK_ACCESS_MEMORY_WRITE_BIT;
    const VkAccessFlags access =
        stage == VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT ? 0 : kWrite | VK_ACCESS_MEMORY_READ_BIT;
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, kWrite, access};
    const VkImageMemoryBarrier image{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     nullptr,
                                     kWrite,
                                     access,
                                     layout_,
                                     layout,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     VK_QUEUE_FAMILY_IGNORED,
                                     image_,
                                     {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    next_.vkCmdPipelineBarrier(commands_, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, stage, 0, 1, &memory, 0,
                               nullptr, layout != layout_ ? 1 : 0, &image);
    layout_ = layout;
  }

  const DeviceTable& next_;
  VkCommandBuffer commands_;
  VkImage image_;
  VkImageLayout layout_ = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
};

}  // namespace

// As the shader reads it. The font follows.
struct ImageStamp::Orders {
  struct Dispatch {
    VkDispatchIndirectCommand size;
    uint32_t first_quad;
  };

  std::array<Dispatch, kPlaneCount> planes;
  decltype(Palette::pixels) palette;
  std::array<Quad, kMostQuads> quads;

  void take(const Picture& picture) {
    uint32_t used = 0;
    for (size_t plane = 0; plane < kPlaneCount; ++plane) {
      const auto count = static_cast<uint32_t>(std::min(picture.planes[plane].size(), kMostQuads - used));
      std::copy_n(picture.planes[plane].begin(), count, quads.begin() + used);
      planes[plane] = {{count, 1, 1}, used};
      used += count;
    }
  }
};

Canvas::Canvas(const Device& device, const Surface& surface, VkQueue presenter, uint32_t queue_family)
    : queue(presenter),
      family(queue_family),
      objects(device),
      buffer(objects.create_buffer(surface.region_bytes(), kRegionUsage)) {}

ImageStamp::ImageStamp(const Device& device, const Pipeline& pipeline, const Surface& surface, VkImage image,
                       std::shared_ptr<Canvas> canvas)
    : device_(device),
      pipeline_(pipeline),
      surface_(surface),
      image_(image),
      canvas_(std::move(canvas)),
      objects_(device),
      regions_(objects_.create_buffer(VkDeviceSize{3} * surface.region_bytes(), kRegionUsage)) {}

bool ImageStamp::Kit::is_idle() {
  if (pending && pending->is_signalled()) pending.reset();
  return !pending;
}

bool ImageStamp::is_idle() {
  return std::all_of(kits_.begin(), kits_.end(), [](Kit& kit) { return kit.is_idle(); });
}

bool ImageStamp::wait() const {
  return std::all_of(kits_.begin(), kits_.end(),
                     [](const Kit& kit) { return !kit.pending || kit.pending->wait(); });
}

void ImageStamp::equip(Kit& kit) const {
  const DeviceTable& next = device_.next;
  OwnedObjects& objects = kit.objects;
  const std::span<const uint32_t> font = coverage_of(surface_.place.font);
  void* mapped = nullptr;
  kit.buffer = objects.create_buffer(sizeof(Orders) + font.size_bytes(),
                                     VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                                     &mapped);
  constexpr VkDescriptorPoolSize kDescriptors{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 3};
  VkDescriptorPool sets =
      objects.create(next.vkCreateDescriptorPool, next.vkDestroyDescriptorPool,
                     VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1,
                                                1, &kDescriptors});
  VkCommandPool pool = objects.create(
      next.vkCreateCommandPool, next.vkDestroyCommandPool,
      VkCommandPoolCreateInfo{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                              VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, canvas_->family});
  const VkCommandBufferAllocateInfo buffer{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool,
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  for (Recording& recording : kit.recordings) {
    if (!objects.failed())
      objects.check(next.vkAllocateCommandBuffers(device_.handle, &buffer, &recording.commands));
    if (!objects.failed()) objects.check(device_.set_loader_data(device_.handle, recording.commands));
  }
  const VkDescriptorSetAllocateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, sets, 1,
                                        &pipeline_.set_layout};
  if (!objects.failed()) objects.check(next.vkAllocateDescriptorSets(device_.handle, &set, &kit.set));
  if (objects.failed()) return;

  const std::array bound{kit.buffer, regions_, canvas_->buffer};
  for (uint32_t binding = 0; binding < bound.size(); ++binding) {
    const VkDescriptorBufferInfo range{bound[binding], 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, kit.set, binding, 0, 1,
                                     VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,      nullptr, &range};
    next.vkUpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);
  }
  kit.orders = static_cast<Orders*>(mapped);
  kit.orders->palette = surface_.palette.pixels;
  std::copy(font.begin(), font.end(), reinterpret_cast<uint32_t*>(kit.orders + 1));
}

VkResult ImageStamp::record(const Kit& kit, VkCommandBuffer commands, Change change, Update update) const {
  const DeviceTable& next = device_.next;
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  if (const VkResult result = next.vkBeginCommandBuffer(commands, &begin); result != VK_SUCCESS)
    return result;
  const Place& place = surface_.place;
  const uint32_t row_bytes = place.most.width * surface_.palette.bytes_per_pixel;
  const auto offset_of = [&](Region region) {
    return static_cast<VkDeviceSize>(region) * surface_.region_bytes();
  };
  const auto part = [&](Region region, Size size) {
    return VkBufferImageCopy{offset_of(region),
                             place.most.width,
                             0,
                             {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                             {place.margin, place.margin, 0},
                             {size.width, size.height, 1}};
  };
  Steps steps(next, commands, image_);
  const auto begin_shader = [&](VkPipeline shader, uint32_t plane) {
    const ShaderStep step{plane, row_bytes / 4, surface_.region_bytes() / 4, change.from.width,
                          change.from.height};
    steps.then(VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT);
    next.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, shader);
    next.vkCmdPushConstants(commands, pipeline_.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof step, &step);
  };
  const auto copy_to_image = [&](Region region, Size size) {
    const VkBufferImageCopy copy = part(region, size);
    steps.then_copy(VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    next.vkCmdCopyBufferToImage(commands, regions_, image_, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
  };
  next.vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.layout, 0, 1, &kit.set, 0,
                               nullptr);

  const Size area = change.from.joined(change.to);
  const VkBufferImageCopy fresh = part(Region::kFresh, area);
  steps.then_copy(VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
  next.vkCmdCopyImageToBuffer(commands, image_, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, regions_, 1, &fresh);
  if (!change.from.empty()) {
    const uint32_t runs = (change.from.width + kMendRun - 1) / kMendRun * change.from.height;
    begin_shader(pipeline_.mend, 0);
    next.vkCmdDispatch(commands, (runs + kWorkgroupSize - 1) / kWorkgroupSize, 1, 1);
  }
  const VkDeviceSize picture_bytes = VkDeviceSize{row_bytes} * change.to.height;
  for (uint32_t plane = 0; update == Update::kPaintAndFetch && plane < kPlaneCount; ++plane) {
    // The panel is most of the pixels, and a fill is quicker where one word makes a pixel.
    if (plane == static_cast<uint32_t>(Plane::kPanel) && surface_.palette.bytes_per_pixel == 4) {
      steps.then(VK_PIPELINE_STAGE_TRANSFER_BIT);
      next.vkCmdFillBuffer(commands, canvas_->buffer, 0, picture_bytes,
                           static_cast<uint32_t>(surface_.palette.pixels[0]));
    } else {
      begin_shader(pipeline_.paint, plane);
      next.vkCmdDispatchIndirect(commands, kit.buffer, plane * sizeof(Orders::Dispatch));
    }
  }
  if (update != Update::kNothing) {
    const VkBufferCopy fetch{0, offset_of(Region::kPicture), picture_bytes};
    steps.then(VK_PIPELINE_STAGE_TRANSFER_BIT);
    next.vkCmdCopyBuffer(commands, canvas_->buffer, regions_, 1, &fetch);
  }
  if (area != change.to) copy_to_image(Region::kFresh, change.from);
  if (!change.to.empty()) {
    copy_to_image(Region::kPicture, change.to);
    const VkBufferCopy save{offset_of(Region::kFresh), offset_of(Region::kSaved), picture_bytes};
    next.vkCmdCopyBuffer(commands, regions_, regions_, 1, &save);
  }
  steps.then_present();
  return next.vkEndCommandBuffer(commands);
}

Result<VkCommandBuffer> ImageStamp::prepare(const std::shared_ptr<const Picture>& picture,
                                            const std::shared_ptr<Fence>& fence) {
  const auto failure = [] {
    return Error{"The HUD is not drawn, because the device has no memory left for it."};
  };
  if (objects_.failed() || canvas_->objects.failed() || pipeline_.objects.failed()) return failure();
  Kit* kit = nullptr;
  // All are asked, so that none keeps a fence that has served.
  for (Kit& candidate : kits_) {
    if (candidate.is_idle() && kit == nullptr) kit = &candidate;
  }
  if (kit == nullptr) {
    if (kits_.size() == kMostKits) return VkCommandBuffer{};
    kit = &kits_.emplace_back(device_);
    equip(*kit);
  }
  if (kit->objects.failed()) return failure();

  const Change change{painted_ ? painted_->size : Size{}, picture ? picture->size : Size{}};
  const Update update = !picture || picture == painted_ ? Update::kNothing
                        : picture == canvas_->painted   ? Update::kFetch
                                                        : Update::kPaintAndFetch;
  Recording& recording = kit->recordings[static_cast<size_t>(update)];
  if (recording.change != change) {
    if (record(*kit, recording.commands, change, update) != VK_SUCCESS) return failure();
    recording.change = change;
  }
  if (update == Update::kPaintAndFetch) {
    kit->orders->take(*picture);
    canvas_->painted = picture;
  }
  kit->pending = fence;
  painted_ = picture;
  return recording.commands;
}

}  // namespace sightline::layer::hud
