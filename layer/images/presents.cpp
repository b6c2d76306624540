#include "layer/images/presents.h"

#include "base/os/clock.h"
#include "base/text.h"
#include "inspect/images/texel_format.h"
#include "layer/failure.h"
#include "layer/images/jpeg.h"
#include "layer/recorder.h"
#include "layer/service/runtime.h"

namespace sightline::layer::images {
namespace {

constexpr size_t kMostRetired = 16;
constexpr std::string_view kCopyRefused = "The driver refused the work of copying the window's image.";

size_t bytes_of(const ImageFacts& image) {
  const TexelFormat* format = find_texel_format(image.format, Aspect::kColour);
  return format != nullptr ? size_t{image.size.width} * image.size.height * format->bytes : 0;
}

std::string_view swapchain_obstacle(const Device& device, const VkSwapchainCreateInfoKHR& info,
                                    bool may_change) {
  if (device.capabilities.is_group) return kDeviceGroup;
  if ((info.flags & VK_SWAPCHAIN_CREATE_PROTECTED_BIT_KHR) != 0) return "The window's images are protected.";
  if (info.presentMode == VK_PRESENT_MODE_SHARED_DEMAND_REFRESH_KHR ||
      info.presentMode == VK_PRESENT_MODE_SHARED_CONTINUOUS_REFRESH_KHR) {
    return "The program shares one image with the display.";
  }
  if (aspects_of(info.imageFormat) != VK_IMAGE_ASPECT_COLOR_BIT)
    return "Sightline cannot read the window's format.";
  if ((info.imageUsage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0) return {};
  if (!may_change) {
    return "With the HUD off, this launch left the swapchain as it was, and its images cannot be copied; "
           "launch in "
           "the capture's own mode.";
  }
  VkSurfaceCapabilitiesKHR surface{};
  const bool can_copy =
      device.instance->get_surface_capabilities(device.physical, info.surface, &surface) == VK_SUCCESS &&
      (surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0;
  return can_copy ? "" : "The window's images cannot be copied from.";
}

}  // namespace

ImageFacts plan_swapchain(const Device& device, const VkSwapchainCreateInfoKHR& info,
                          bool may_change) noexcept {
  const std::string_view obstacle = swapchain_obstacle(device, info, may_change);
  return {.format = info.imageFormat,
          .size = info.imageExtent,
          .is_concurrent = info.imageSharingMode == VK_SHARING_MODE_CONCURRENT,
          .asked_usage = info.imageUsage,
          .usage = obstacle.empty() ? info.imageUsage | VK_IMAGE_USAGE_TRANSFER_SRC_BIT : info.imageUsage,
          .obstacle = obstacle};
}

struct Presents::Job {
  Job(const Device& device, uint32_t family) : submit(device, family) {}

  // For a whole image.
  Picture picture;
  // For a thumbnail.
  std::optional<Shrinker> shrinker;
  image_meta::Thumbnail thumbnail;

  PresentCopy submit;
  VkSwapchainKHR swapchain{};
  uint32_t capture = 0;
  uint64_t ticks = 0;
  // From its submit until it has been read.
  std::atomic<bool> is_busy{false};
};

struct Presents::Swapchain {
  ImageFacts facts;
  std::vector<VkImage> images;
  std::unique_ptr<hud::OwnedObjects> objects;
  // One for each image: that the image is presented again is the only sign that the last wait is over.
  std::vector<VkSemaphore> copied;
  // All its thumbnails go through one, so memory stays flat.
  std::shared_ptr<Job> thumbnails;
};

struct Presents::Present {
  VkQueue queue;
  uint32_t family;
  VkSwapchainKHR handle;
  Swapchain& swapchain;
  uint32_t image;
  Windows::Present count;
  uint32_t capture;
  uint64_t ticks;
};

Presents::Presents(Device& device, StagingMemory& memory, ImageOutbox& outbox, ImageRegistry& registry)
    : device_(device), memory_(memory), outbox_(outbox), registry_(registry) {}

Presents::~Presents() {
  for (const std::shared_ptr<Job>& job : jobs_) job->submit.fence().wait();
}

void Presents::reserve_memory() {
  uint64_t bytes = 0;
  for (const auto& [handle, swapchain] : swapchains_)
    bytes += swapchain->facts.obstacle.empty() ? bytes_of(swapchain->facts) : 0;
  memory_.keep_for_presents(bytes);
}

void Presents::stop_copying(Swapchain& swapchain) {
  const std::lock_guard lock(mutex_);
  swapchain.facts.obstacle = kCopyRefused;
}

void Presents::add_swapchain(VkSwapchainKHR handle, const ImageFacts& facts) {
  auto swapchain = std::make_unique<Swapchain>();
  swapchain->facts = facts;
  swapchain->images = enumerate<VkImage>([&](uint32_t* count, VkImage* items) {
    device_.next.vkGetSwapchainImagesKHR(device_.handle, handle, count, items);
  });
  swapchain->objects = std::make_unique<hud::OwnedObjects>(device_);
  swapchain->copied.resize(swapchain->images.size());
  for (VkImage image : swapchain->images) {
    ImageFacts own = facts;
    own.handle = image;
    registry_.images.set(image, own);
  }
  const std::lock_guard lock(mutex_);

  swapchains_[handle] = std::move(swapchain);
  reserve_memory();
}

Presents::Swapchain* Presents::find(VkSwapchainKHR handle) {
  const std::lock_guard lock(mutex_);
  const auto found = swapchains_.find(handle);
  return found != swapchains_.end() ? found->second.get() : nullptr;
}

std::optional<ImageFacts> Presents::facts_of(VkSwapchainKHR handle) {
  const Swapchain* swapchain = find(handle);
  return swapchain != nullptr ? std::optional(swapchain->facts) : std::nullopt;
}

void Presents::remove_swapchain(VkSwapchainKHR handle) {
  std::unique_lock lock(mutex_);

  const auto removed = swapchains_.extract(handle);
  if (removed.empty()) return;
  reserve_memory();
  retired_.push_back(std::move(removed.mapped()->objects));
  if (retired_.size() > kMostRetired) retired_.pop_front();
  std::vector<std::shared_ptr<Job>> unread;
  std::copy_if(jobs_.begin(), jobs_.end(), std::back_inserter(unread),
               [&](const auto& job) { return job->swapchain == handle; });
  lock.unlock();
  for (VkImage image : removed.mapped()->images) registry_.images.remove(image);
  for (const std::shared_ptr<Job>& job : unread) job->submit.fence().wait();
}

void Presents::copy(VkQueue queue, VkPresentInfoKHR& info, std::span<const PresentRequest> requests,
                    uint32_t capture, uint64_t ticks) {
  const Options& options = device_.runtime->options();
  const bool wants_whole = capture != 0 && g_hot.capturing_frames && options.image_memory_mib != 0;
  const bool wants_thumbnail = capture != 0 && g_hot.capturing_stream && options.thumbnail_interval_ms != 0;
  const int64_t now = wants_thumbnail ? os::monotonic_ns() : 0;
  const auto interval = static_cast<int64_t>(options.thumbnail_interval_ms) * os::kMillisecond;
  if (!wants_whole && !wants_thumbnail) return;
  for (size_t i = 0; i < requests.size(); ++i) {
    std::unique_lock lock(mutex_);
    const Windows::Present count = requests[i].counted;
    const auto [last_capture, last_time] = last_thumbnails_[count.window];
    lock.unlock();
    if (wants_thumbnail && last_capture == capture && now - last_time < interval) continue;
    Swapchain* swapchain = find(info.pSwapchains[i]);
    const std::optional<uint32_t> family = device_.timeline->family_of(queue);
    if (swapchain == nullptr || !family || info.pImageIndices[i] >= swapchain->images.size()) continue;
    const Present present{queue,   *family, info.pSwapchains[i], *swapchain, info.pImageIndices[i], count,
                          capture, ticks};
    wants_whole ? take_whole(present, info) : take_thumbnail(present, info);
  }
}

bool Presents::send(const std::shared_ptr<Job>& job, const Present& present, VkPresentInfoKHR& info,
                    const std::function<void(const CopySteps&)>& copy) {
  Swapchain& swapchain = present.swapchain;
  VkSemaphore& copied = swapchain.copied[present.image];
  if (copied == VK_NULL_HANDLE) copied = swapchain.objects->create_semaphore();
  // Nothing may fail after the submit.
  std::list<std::shared_ptr<Job>> entry{job};
  if (copied == VK_NULL_HANDLE ||
      !job->submit.submit(present.queue, swapchain.images[present.image],
                          {info.pWaitSemaphores, info.waitSemaphoreCount}, copied, copy)) {
    stop_copying(swapchain);
    return false;
  }
  info.waitSemaphoreCount = 1;
  info.pWaitSemaphores = &copied;
  job->swapchain = present.handle;
  job->capture = present.capture;
  job->ticks = present.ticks;
  job->is_busy = true;
  const std::lock_guard lock(mutex_);
  jobs_.splice(jobs_.end(), entry);
  return true;
}

void Presents::take_whole(const Present& present, VkPresentInfoKHR& info) {
  const ImageFacts& facts = present.swapchain.facts;
  VkImage image = present.swapchain.images[present.image];
  Picture picture{{.role = image_meta::ROLE_PRESENTED,
                   .attachment = present.count.window,
                   .name = device_.objects.name(VK_OBJECT_TYPE_IMAGE, id_of(image)),
                   .format = static_cast<uint32_t>(facts.format),
                   .width = facts.size.width,
                   .height = facts.size.height,
                   .samples = 1}};
  constexpr VkQueueFlags kCanCopy = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
  const bool can_copy = (device_.capabilities.families[present.family].flags & kCanCopy) != 0;
  const std::string_view obstacle =
      can_copy ? facts.obstacle : "The program presents from a queue that cannot copy.";
  const Result<Staging> staging = obstacle.empty()
                                      ? memory_.take(bytes_of(facts), StagingMemory::Use::kPresented)
                                      : Error{std::string(obstacle)};
  if (staging) {
    const auto job = std::make_shared<Job>(device_, present.family);
    job->picture = {picture.description, *staging};
    const auto copy = [&](const CopySteps& steps) {
      steps.copy(image, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1}, facts.size, staging->buffer, staging->offset);
    };
    if (send(job, present, info, copy)) return;
  }
  picture.lose(staging ? kCopyRefused : staging.error().message);
  outbox_.add(finished_shot(present.capture, present.ticks, std::move(picture)));
}

void Presents::take_thumbnail(const Present& present, VkPresentInfoKHR& info) {
  Swapchain& swapchain = present.swapchain;
  std::shared_ptr<Job>& job = swapchain.thumbnails;
  // The GPU or the disk is behind, and a later frame will do.
  if (job && job->is_busy) return;
  {
    const std::lock_guard lock(mutex_);
    last_thumbnails_[present.count.window] = {present.capture, os::monotonic_ns()};
  }
  std::string_view obstacle = swapchain.facts.obstacle;
  if (obstacle.empty() && (!job || job->submit.family() != present.family)) {
    job.reset();
    obstacle = Shrinker::obstacle(device_, swapchain.facts.format,
                                  device_.capabilities.families[present.family].flags);
    if (obstacle.empty()) {
      auto made = std::make_shared<Job>(device_, present.family);
      if (made->shrinker.emplace(device_, swapchain.facts.format, swapchain.facts.size).failed()) {
        obstacle = "The device had no memory left for them.";
      } else {
        job = std::move(made);
      }
    }
  }
  if (obstacle.empty()) {
    const Shrinker& shrinker = *job->shrinker;
    job->thumbnail = {present.count.window, present.count.number, shrinker.size().width,
                      shrinker.size().height};
    const auto copy = [&](const CopySteps& steps) {
      shrinker.record(steps, swapchain.images[present.image]);
    };
    if (send(job, present, info, copy)) return;
    obstacle = kCopyRefused;
  }
  if (told_.exchange(present.capture) != present.capture)
    record_metadata({.facts = {{"Thumbnails", concat("None could be taken. ", obstacle)}}});
}

void Presents::give_up(const VkPresentInfoKHR& refused) {
  for (VkSwapchainKHR handle : std::span(refused.pSwapchains, refused.swapchainCount)) {
    if (Swapchain* swapchain = find(handle)) stop_copying(*swapchain);
  }
}

bool Presents::has_unwritten(uint32_t capture) {
  const std::lock_guard lock(mutex_);
  return std::any_of(jobs_.begin(), jobs_.end(), [&](const auto& job) { return job->capture == capture; });
}

void Presents::write(BlobWriter& writer) {
  std::unique_lock lock(mutex_);
  const std::vector<std::shared_ptr<Job>> jobs(jobs_.begin(), jobs_.end());
  lock.unlock();
  for (const std::shared_ptr<Job>& job : jobs) {
    if (!job->submit.fence().is_signalled()) continue;
    if (job->capture == writer.capture() && job->shrinker) {
      const std::string jpeg =
          encode_jpeg(job->shrinker->pixels(), job->thumbnail.width, job->thumbnail.height);
      writer.add({BlobKind::kThumbnail, 0, job->ticks, encode(job->thumbnail), jpeg});
    } else if (job->capture == writer.capture()) {
      outbox_.add(finished_shot(job->capture, job->ticks, std::move(job->picture)));
    }
    lock.lock();
    jobs_.remove(job);
    job->is_busy = false;
    lock.unlock();
  }
}

}  // namespace sightline::layer::images
