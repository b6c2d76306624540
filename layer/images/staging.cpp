#include "layer/images/staging.h"

#include "base/text.h"

namespace sightline::layer::images {
namespace {

constexpr uint64_t kSharedPagesInCap = 256;
// A copy begins at a multiple of four and of the texel's size, which may be 3, 6, 12 or 16.
constexpr size_t kTexelAlignment = 48;

constinit std::atomic<uint64_t> g_charged_bytes{0};

VkDeviceMemory allocate_for(const Device& device, hud::OwnedObjects& objects,
                            const VkMemoryRequirements& needs, VkMemoryPropertyFlags needed,
                            VkMemoryPropertyFlags preferred) {
  auto type = device.capabilities.memory_type(needs.memoryTypeBits, needed | preferred);
  if (!type) type = device.capabilities.memory_type(needs.memoryTypeBits, needed);
  if (!type) objects.check(VK_ERROR_OUT_OF_DEVICE_MEMORY);
  return objects.create(
      device.next.vkAllocateMemory, device.next.vkFreeMemory,
      VkMemoryAllocateInfo{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, type.value_or(0)});
}

}  // namespace

std::optional<Charge> Charge::take(uint64_t bytes, uint64_t limit) {
  uint64_t used = g_charged_bytes;
  do {
    if (used + bytes > limit) return std::nullopt;
  } while (!g_charged_bytes.compare_exchange_weak(used, used + bytes));
  return Charge(bytes);
}

Charge::~Charge() {
  g_charged_bytes -= bytes_;
}

HostBuffer create_readable_buffer(const Device& device, hud::OwnedObjects& objects, VkDeviceSize size) {
  const DeviceTable& next = device.next;
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size, .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
  VkBuffer buffer = objects.create(next.vkCreateBuffer, next.vkDestroyBuffer, info);
  if (objects.failed()) return {};
  VkMemoryRequirements needs{};
  next.vkGetBufferMemoryRequirements(device.handle, buffer, &needs);
  VkDeviceMemory memory = allocate_for(
      device, objects, needs, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT,
      VK_MEMORY_PROPERTY_HOST_CACHED_BIT);
  void* data = nullptr;
  if (!objects.failed()) objects.check(next.vkBindBufferMemory(device.handle, buffer, memory, 0));
  if (!objects.failed()) objects.check(next.vkMapMemory(device.handle, memory, 0, VK_WHOLE_SIZE, 0, &data));
  return {buffer, static_cast<const char*>(data)};
}

VkImage create_own_image(const Device& device, hud::OwnedObjects& objects, VkFormat format, VkExtent2D size,
                         uint32_t levels, VkImageUsageFlags usage) {
  const DeviceTable& next = device.next;
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {size.width, size.height, 1},
                               .mipLevels = levels,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = usage};
  VkImage image = objects.create(next.vkCreateImage, next.vkDestroyImage, info);
  if (objects.failed()) return {};
  VkMemoryRequirements needs{};
  next.vkGetImageMemoryRequirements(device.handle, image, &needs);
  VkDeviceMemory memory = allocate_for(device, objects, needs, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
  if (!objects.failed()) objects.check(next.vkBindImageMemory(device.handle, image, memory, 0));
  return image;
}

struct StagingMemory::Page {
  Page(const Device& device, Charge paid, size_t size)
      : charge(std::move(paid)),
        objects(device),
        buffer(create_readable_buffer(device, objects, size)),
        capacity(size) {}

  Charge charge;
  hud::OwnedObjects objects;
  HostBuffer buffer;
  size_t capacity;
  size_t used = 0;
  std::weak_ptr<const void> claim;
};

StagingMemory::StagingMemory(const Device& device, uint64_t cap_mib)
    : device_(device),
      cap_(cap_mib << 20),
      shared_page_size_(cap_ / kSharedPagesInCap),
      over_cap_(concat("It did not fit the ", cap_mib, " MiB for images; raise --image-memory.")) {}

Result<Staging> StagingMemory::take(size_t size, Use use) {
  const auto cut_from = [size](const std::shared_ptr<Page>& page, std::shared_ptr<const void> claim) {
    if (!claim) page->claim = claim = std::make_shared<char>();
    const size_t offset = page->used;
    page->used = (offset + size + kTexelAlignment - 1) / kTexelAlignment * kTexelAlignment;
    return Staging{page, std::move(claim), page->buffer.handle, offset, page->buffer.data + offset, size};
  };
  const size_t wanted = size <= shared_page_size_ / 2 ? shared_page_size_ : size;
  const std::lock_guard lock(mutex_);
  std::erase_if(pages_, [](const std::weak_ptr<Page>& page) { return page.expired(); });
  for (const std::weak_ptr<Page>& known : pages_) {
    const std::shared_ptr<Page> page = known.lock();
    if (!page || page->capacity > 2 * wanted) continue;
    std::shared_ptr<const void> claim = page->claim.lock();
    if (!claim) page->used = 0;
    if (page->used + size <= page->capacity) return cut_from(page, std::move(claim));
  }
  const uint64_t limit = use == Use::kPresented ? cap_ : cap_ - kept_;
  // What is kept for a present is its exact size.
  const size_t capacity = use == Use::kPresented ? size : wanted;
  std::optional<Charge> paid = Charge::take(capacity, limit);
  if (!paid) return Error{over_cap_};
  const auto page = std::make_shared<Page>(device_, std::move(*paid), capacity);
  if (page->objects.failed()) return Error{std::string(kNoDeviceMemory)};
  pages_.push_back(page);
  return cut_from(page, nullptr);
}

Result<Charge> StagingMemory::charge(size_t size) const {
  std::optional<Charge> paid = Charge::take(std::max(size, shared_page_size_ / 2), cap_ - kept_);
  if (!paid) return Error{over_cap_};
  return std::move(*paid);
}

Result<Staging> StagingMemory::move_to_host(const Staging& source) const {
  std::optional<Charge> paid = Charge::take(source.size, cap_);
  if (!paid) return Error{over_cap_};
  const auto copy = std::make_shared<std::pair<Charge, std::string>>(std::move(*paid),
                                                                     std::string(source.data, source.size));
  return Staging{.memory = copy, .data = copy->second.data(), .size = source.size};
}

}  // namespace sightline::layer::images
