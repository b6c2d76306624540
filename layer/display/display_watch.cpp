#include "layer/display/display_watch.h"

#include "capture/events/display/display_events.h"
#include "layer/failure.h"
#include "layer/hud/swapchain_plan.h"
#include "layer/struct_chain.h"

namespace sightline::layer {
namespace {

constexpr int64_t kRefreshLifetime = 2 * os::kSecond;
// So that the flight recorder always holds it.
constexpr int64_t kModeRepeatInterval = os::kSecond;
constexpr size_t kMostUnshownFrames = 64;

struct KnownSurfaces {
  std::mutex mutex;
  std::map<VkSurfaceKHR, RefreshQuestion> questions;
};

KnownSurfaces& known_surfaces() {
  static auto* known = new KnownSurfaces;
  return *known;
}

uint32_t ask_display_server(VkSurfaceKHR surface) {
  std::unique_lock lock(known_surfaces().mutex);
  const auto found = known_surfaces().questions.find(surface);
  const RefreshQuestion question = found != known_surfaces().questions.end() ? found->second : nullptr;
  lock.unlock();
  return question ? question() : 0;
}

bool waits_for_display(VkPresentModeKHR mode) {
  return mode == VK_PRESENT_MODE_FIFO_KHR || mode == VK_PRESENT_MODE_FIFO_RELAXED_KHR;
}

}  // namespace

void remember_surface(VkSurfaceKHR surface, RefreshQuestion question) {
  const std::lock_guard lock(known_surfaces().mutex);
  known_surfaces().questions[surface] = std::move(question);
}

void forget_surface(VkSurfaceKHR surface) {
  const std::lock_guard lock(known_surfaces().mutex);
  known_surfaces().questions.erase(surface);
}

std::unique_ptr<DeviceModule> plan_display(DevicePlan& plan, const Options& /*options*/) {
  constexpr const char* kTiming = VK_GOOGLE_DISPLAY_TIMING_EXTENSION_NAME;
  const std::span enabled(plan.create_info().ppEnabledExtensionNames,
                          plan.create_info().enabledExtensionCount);
  auto user = DisplayWatch::TimingUser::kNobody;
  if (lists_extension(enabled, kTiming)) {
    user = DisplayWatch::TimingUser::kProgram;
  } else if (lists_extension(enabled, VK_KHR_SWAPCHAIN_EXTENSION_NAME) &&
             plan.enable(kTiming, {"vkGetPastPresentationTimingGOOGLE", "vkGetRefreshCycleDurationGOOGLE"})) {
    user = DisplayWatch::TimingUser::kLayer;
  }
  return std::make_unique<DisplayWatch>(user);
}

void DisplayWatch::start(Device& device) {
  device_ = &device;
  if (device.next.vkGetPastPresentationTimingGOOGLE == nullptr ||
      device.next.vkGetRefreshCycleDurationGOOGLE == nullptr)
    timing_user_ = TimingUser::kNobody;
  if (timing_user_ == TimingUser::kProgram)
    inner_get_past_timing_ = std::exchange(device.exposed.vkGetPastPresentationTimingGOOGLE, get_past_timing);
}

VKAPI_ATTR VkResult VKAPI_CALL DisplayWatch::get_past_timing(VkDevice handle, VkSwapchainKHR swapchain,
                                                             uint32_t* count,
                                                             VkPastPresentationTimingGOOGLE* timings) {
  const Device& device = device_of(handle);
  const VkResult result = display_of(device).inner_get_past_timing_(handle, swapchain, count, timings);
  if (result >= VK_SUCCESS && timings != nullptr && !device.is_inherited())
    guarded([&] { display_of(device).add_timings(swapchain, {timings, *count}); });
  return result;
}

DisplayWatch::Swapchain& DisplayWatch::find(VkSwapchainKHR handle) {
  const std::lock_guard lock(mutex_);
  return swapchains_[handle];
}

void DisplayWatch::ask_driver_for_refresh(VkSwapchainKHR handle, Swapchain& swapchain) const {
  swapchain.asked_ns = os::monotonic_ns();
  VkRefreshCycleDurationGOOGLE cycle{};
  if (timing_user_ != TimingUser::kNobody &&
      device_->next.vkGetRefreshCycleDurationGOOGLE(device_->handle, handle, &cycle) == VK_SUCCESS &&
      cycle.refreshDuration != 0 && cycle.refreshDuration < os::kSecond) {
    swapchain.refresh_ns = static_cast<uint32_t>(cycle.refreshDuration);
  }
}

void DisplayWatch::add_swapchain(VkSwapchainKHR handle, const VkSwapchainCreateInfoKHR& info) {
  Swapchain& added = find(handle) = {info.presentMode};
  ask_driver_for_refresh(handle, added);
  if (added.refresh_ns == 0) added.refresh_ns = ask_display_server(info.surface);
}

void DisplayWatch::remove_swapchain(VkSwapchainKHR handle) {
  const std::lock_guard lock(mutex_);
  swapchains_.erase(handle);
}

std::vector<PresentRequest> DisplayWatch::describe_present(const VkPresentInfoKHR& info) {
  const auto* switched = find_in_chain<VkSwapchainPresentModeInfoEXT>(
      info.pNext, VK_STRUCTURE_TYPE_SWAPCHAIN_PRESENT_MODE_INFO_EXT);
  std::vector<PresentRequest> requests;
  for (uint32_t i = 0; i < info.swapchainCount; ++i) {
    Swapchain& swapchain = find(info.pSwapchains[i]);
    if (switched != nullptr &&
        std::exchange(swapchain.mode, switched->pPresentModes[i]) != switched->pPresentModes[i])
      swapchain.told_ns = 0;
    requests.push_back({info.pSwapchains[i], waits_for_display(swapchain.mode), swapchain.refresh_ns});
  }
  return requests;
}

void DisplayWatch::tell_mode(Swapchain& swapchain, uint32_t window, uint32_t capture, int64_t now) {
  if (swapchain.mode == VK_PRESENT_MODE_MAX_ENUM_KHR) return;
  if (capture == swapchain.told_capture && swapchain.told_ns != 0 &&
      now - swapchain.told_ns < kModeRepeatInterval)
    return;
  swapchain.told_ns = now;
  swapchain.told_capture = capture;
  const uint64_t value = uint64_t{swapchain.refresh_ns} << 32 | static_cast<uint32_t>(swapchain.mode);
  const auto time = static_cast<uint64_t>(now);
  const std::lock_guard lock(mutex_);
  events_.add({{time, time, value, 0, window, kPresentModeEvent, EventClock::kMonotonic}}, capture,
              InFlight::kYes);
}

void DisplayWatch::before_present(std::span<const PresentRequest> requests, hud::PresentPlan& plan,
                                  uint32_t capture) {
  const int64_t now = os::monotonic_ns();
  const auto* given =
      find_in_chain<VkPresentTimesInfoGOOGLE>(plan.info().pNext, VK_STRUCTURE_TYPE_PRESENT_TIMES_INFO_GOOGLE);
  std::vector<VkPresentTimeGOOGLE> own_times;
  for (size_t i = 0; i < requests.size(); ++i) {
    Swapchain& swapchain = find(requests[i].swapchain);
    const Windows::Present frame = requests[i].counted;
    tell_mode(swapchain, frame.window, capture, now);
    std::optional<uint32_t> id;
    if (given != nullptr) {
      if (given->pTimes != nullptr) id = given->pTimes[i].presentID;
    } else if (timing_user_ == TimingUser::kLayer) {
      id = own_times.emplace_back(VkPresentTimeGOOGLE{static_cast<uint32_t>(frame.number), 0}).presentID;
    }
    if (!id) continue;
    const std::lock_guard lock(mutex_);
    if (swapchain.unshown.size() == kMostUnshownFrames) swapchain.unshown.pop_front();
    swapchain.unshown.push_back({*id, frame, now, capture});
  }
  if (!own_times.empty()) plan.add_times(std::move(own_times));
}

void DisplayWatch::after_present(std::span<const PresentRequest> requests) {
  for (const PresentRequest& request : requests) {
    Swapchain& swapchain = find(request.swapchain);
    // The window may have moved to another monitor.
    if (os::monotonic_ns() - swapchain.asked_ns > kRefreshLifetime)
      ask_driver_for_refresh(request.swapchain, swapchain);
    if (timing_user_ != TimingUser::kLayer) continue;
    std::array<VkPastPresentationTimingGOOGLE, 16> timings{};
    uint32_t count = timings.size();
    if (device_->next.vkGetPastPresentationTimingGOOGLE(device_->handle, request.swapchain, &count,
                                                        timings.data()) >= VK_SUCCESS)
      add_timings(request.swapchain, std::span(timings).first(count));
  }
}

void DisplayWatch::add_timings(VkSwapchainKHR handle,
                               std::span<const VkPastPresentationTimingGOOGLE> timings) {
  std::deque<UnshownFrame>& unshown = find(handle).unshown;
  const auto now = static_cast<uint64_t>(os::monotonic_ns());
  const std::lock_guard lock(mutex_);
  for (const VkPastPresentationTimingGOOGLE& timing : timings) {
    const auto shown = std::find_if(unshown.begin(), unshown.end(), [&](const UnshownFrame& frame) {
      return frame.present_id == timing.presentID;
    });
    if (shown == unshown.end()) continue;
    // A time outside these bounds is on another clock, or stands for a frame that was dropped.
    const auto presented = static_cast<uint64_t>(shown->presented_ns);
    if (timing.actualPresentTime >= presented && timing.actualPresentTime <= now + os::kSecond) {
      events_.add({{presented, timing.actualPresentTime, shown->frame.number, 0, shown->frame.window,
                    kFrameShownEvent, EventClock::kMonotonic}},
                  shown->capture, InFlight::kYes);
    }
    unshown.erase(unshown.begin(), shown + 1);
  }
}

}  // namespace sightline::layer
