#include "layer/counters/counter_pool.h"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "capture/events/gpu_state/gpu_state_events.h"
#include "layer/device.h"
#include "layer/failure.h"

namespace sightline::layer {
namespace {

constexpr uint32_t kCounterQueries = 1024;

// The event's kind and value.
std::pair<uint8_t, uint64_t> encode_count(const HardwareCounter& counter,
                                          const VkPerformanceCounterResultKHR& result) {
  const auto real = [](double value) {
    return std::pair(gpu_state::kRealCount, std::bit_cast<uint64_t>(value));
  };
  const auto whole = [](int64_t value) {
    return std::pair(gpu_state::kWholeCount, static_cast<uint64_t>(value));
  };
  switch (counter.storage) {
    case VK_PERFORMANCE_COUNTER_STORAGE_INT32_KHR:
      return whole(result.int32);
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT32_KHR:
      return whole(result.uint32);
    case VK_PERFORMANCE_COUNTER_STORAGE_INT64_KHR:
      return whole(result.int64);
    case VK_PERFORMANCE_COUNTER_STORAGE_UINT64_KHR:
      return result.uint64 <= INT64_MAX ? whole(static_cast<int64_t>(result.uint64))
                                        : real(static_cast<double>(result.uint64));
    case VK_PERFORMANCE_COUNTER_STORAGE_FLOAT32_KHR:
      return real(result.float32);
    default:
      return real(result.float64);
  }
}

}  // namespace

// One recording's query. The recording is never in flight twice, so a submit means that its previous
// execution is over, and the host may reset the query: a reset in the same command buffer would be illegal.
class CounterQuery final : public Companion {
 public:
  CounterQuery(CounterPool& pool, uint32_t index) : pool_(pool), index_(index) {}
  ~CounterQuery() override {
    const std::lock_guard lock(pool_.mutex_);
    pool_.free_.push_back(index_);
  }

  uint32_t index() const { return index_; }

  void submitted(const CompanionRun& run) override {
    // The layer may not have played the previous batch yet. The flight recorder can give it to a capture
    // later.
    if (unread_ != 0) guarded([&] { saved_[unread_] = read(); });
    if (saved_.size() > kMostSaved) saved_.erase(saved_.begin());
    unread_ = run.submission;
    pool_.device_.next.vkResetQueryPool(pool_.device_.handle, pool_.pool_, index_, 1);
  }
  void finished(const CompanionRun& run) override {
    if (is_complete_ && run.ran) return;
    if (unread_ == run.submission) unread_ = 0;
    saved_.erase(run.submission);
  }

  void complete(std::string name) {
    is_complete_ = true;
    name_ = std::move(name);
  }
  void note_start(const CompanionRun& run) { start_ticks_ = run.ticks; }
  void note_end(const CompanionRun& run) {
    const bool is_latest = unread_ == run.submission;
    if (is_latest) unread_ = 0;
    auto saved = saved_.extract(run.submission);
    if (run.capture == 0 || !run.ran) return;
    if (run.ticks == 0)
      return pool_.notes_.add("Command buffers without GPU times have no hardware counters.");
    const Results results = is_latest ? read() : saved ? std::move(saved.mapped()) : Results();
    if (results.empty())
      return pool_.notes_.add("The driver had no hardware counters ready for some finished command buffers.");
    PlatformEvent event{start_ticks_, run.ticks, 0, 0, run.queue, 0, EventClock::kGpuTicks};
    for (size_t i = 0; i < results.size(); ++i) {
      std::tie(event.kind, event.value) = encode_count(pool_.counters_[i], results[i]);
      pool_.writer_.add({event, {pool_.counters_[i].name}}, run.capture, InFlight::kNo);
    }
    event.kind = gpu_state::kCountedBuffer;
    event.value = 0;
    pool_.writer_.add({event, {name_}}, run.capture, InFlight::kNo);
  }

 private:
  using Results = std::vector<VkPerformanceCounterResultKHR>;
  static constexpr size_t kMostSaved = 8;

  // Never waits. Empty if they are not there.
  Results read() const {
    Results results(pool_.counters_.size());
    const size_t size = results.size() * sizeof results[0];
    const Device& device = pool_.device_;
    if (device.next.vkGetQueryPoolResults(device.handle, pool_.pool_, index_, 1, size, results.data(), size,
                                          0) != VK_SUCCESS)
      results.clear();
    return results;
  }

  CounterPool& pool_;
  uint32_t index_;
  bool is_complete_ = false;
  std::string name_;
  // The submission whose results the query holds or will hold, or 0.
  uint64_t unread_ = 0;
  std::map<uint64_t, Results> saved_;
  uint64_t start_ticks_ = 0;
};

namespace {

// Brings the query the GPU's time at one of its ends.
class CounterQueryEdge final : public Companion {
 public:
  using Note = void (CounterQuery::*)(const CompanionRun&);

  CounterQueryEdge(std::shared_ptr<CounterQuery> query, Note note) : query_(std::move(query)), note_(note) {}
  void finished(const CompanionRun& run) override {
    guarded([&] { ((*query_).*note_)(run); });
  }

 private:
  std::shared_ptr<CounterQuery> query_;
  Note note_;
};

}  // namespace

void CounterNotes::add(std::string_view sentence) {
  const std::lock_guard lock(mutex_);
  if (std::find(sentences_.begin(), sentences_.end(), sentence) != sentences_.end()) return;
  sentences_.emplace_back(sentence);
  log::warning(sentence);
}

std::vector<std::string> CounterNotes::since(size_t first) {
  const std::lock_guard lock(mutex_);
  return {sentences_.begin() + static_cast<ptrdiff_t>(first), sentences_.end()};
}

std::unique_ptr<CounterPool> CounterPool::create(Device& device, uint32_t family,
                                                 std::vector<HardwareCounter> counters, CounterNotes& notes) {
  std::vector<uint32_t> indices;
  indices.reserve(counters.size());
  for (const HardwareCounter& counter : counters) indices.push_back(counter.index);
  const VkQueryPoolPerformanceCreateInfoKHR which{VK_STRUCTURE_TYPE_QUERY_POOL_PERFORMANCE_CREATE_INFO_KHR,
                                                  nullptr, family, static_cast<uint32_t>(indices.size()),
                                                  indices.data()};
  const VkQueryPoolCreateInfo info{VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, &which, 0,
                                   VK_QUERY_TYPE_PERFORMANCE_QUERY_KHR, kCounterQueries};
  VkQueryPool pool = VK_NULL_HANDLE;
  if (device.next.vkCreateQueryPool(device.handle, &info, nullptr, &pool) != VK_SUCCESS) return nullptr;
  return std::make_unique<CounterPool>(device, pool, std::move(counters), notes);
}

CounterPool::CounterPool(Device& device, VkQueryPool pool, std::vector<HardwareCounter> counters,
                         CounterNotes& notes)
    : device_(device), pool_(pool), counters_(std::move(counters)), notes_(notes), free_(kCounterQueries) {
  std::iota(free_.rbegin(), free_.rend(), 0);
}

CounterPool::~CounterPool() {
  device_.next.vkDestroyQueryPool(device_.handle, pool_, nullptr);
}

bool CounterPool::spans_whole_buffers() const {
  return std::any_of(counters_.begin(), counters_.end(),
                     [](const HardwareCounter& counter) { return counter.spans_whole_buffer; });
}

std::shared_ptr<CounterQuery> CounterPool::begin(CommandBuffer& buffer) {
  std::shared_ptr<CounterQuery> query;
  if (const std::lock_guard lock(mutex_); !free_.empty()) {
    query = std::make_shared<CounterQuery>(*this, free_.back());
    free_.pop_back();
  }
  if (!query) {
    notes_.add(
        "The program holds too many recorded command buffers at once; some have no hardware counters.");
    return nullptr;
  }
  // Attaching records nothing here, and without it nobody would reset the query.
  if (!buffer.attach(query)) return nullptr;
  device_.next.vkCmdBeginQuery(buffer.handle(), pool_, query->index(), 0);
  buffer.note_action();
  guarded([&] { buffer.attach(std::make_shared<CounterQueryEdge>(query, &CounterQuery::note_start), true); });
  return query;
}

void CounterPool::end(CommandBuffer& buffer, const std::shared_ptr<CounterQuery>& query, bool is_complete) {
  // The layer's own last timestamp has to come before the end of a query that spans the buffer.
  buffer.end_run();
  if (is_complete) {
    guarded([&] {
      std::string name = device_.objects.name(VK_OBJECT_TYPE_COMMAND_BUFFER, id_of(buffer.handle()));
      if (buffer.attach(std::make_shared<CounterQueryEdge>(query, &CounterQuery::note_end), true))
        query->complete(std::move(name));
    });
  }
  device_.next.vkCmdEndQuery(buffer.handle(), pool_, query->index());
}

}  // namespace sightline::layer
