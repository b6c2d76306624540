#include "layer/images/pass_copies.h"

#include <deque>

#include "layer/gpu/command_buffer.h"
#include "layer/replay/api_recording.h"
#include "layer/service/runtime.h"

namespace sightline::layer::images {
namespace {

constexpr uint64_t kPresentsToRemember = 300;

constexpr std::string_view kRecordedEarlier =
    "Its command buffer was recorded before the capture began. If the program records only at its start, "
    "capture one of its first three frames.";
constexpr std::string_view kRanAgain = "Its command buffer ran again before the copy could be read.";
constexpr std::string_view kNotSeenFinished = "The GPU was not seen to finish its pass.";

}  // namespace

class PassCopies::Recorded final : public Companion {
 public:
  Recorded(PassCopies& owner, const Recording::Facts& facts)
      : owner_(owner), is_one_time_(facts.one_time), is_simultaneous_(facts.simultaneous) {}

  void submitted(const CompanionRun& run) override;
  void finished(const CompanionRun& run) override;

  std::vector<AttachmentCopy> copies;
  std::vector<Picture> pictures;

 private:
  void rescue(Shot& earlier) const;

  PassCopies& owner_;
  const bool is_one_time_;
  const bool is_simultaneous_;
  // Until its first submit.
  std::optional<uint64_t> presents_when_recorded_ = owner_.presents_.load();
  // For each execution that has not finished; null outside a frame capture.
  std::deque<std::shared_ptr<Shot>> running_;
  // The one whose texels are in our memory.
  std::weak_ptr<Shot> latest_;
};

// The next execution is about to write where the texels are.
void PassCopies::Recorded::rescue(Shot& earlier) const {
  const std::lock_guard lock(earlier.mutex);
  // Unless it is for simultaneous use, a buffer has finished by the time it is submitted again.
  const bool is_whole = earlier.is_finished || !is_simultaneous_;
  for (Picture& picture : earlier.pictures) {
    if (picture.texels.data == nullptr) continue;
    Result<Staging> moved =
        is_whole ? owner_.memory_.move_to_host(picture.texels) : Error{std::string(kRanAgain)};
    if (moved) {
      picture.texels = std::move(*moved);
    } else {
      picture.lose(moved.error().message);
    }
  }
}

void PassCopies::Recorded::submitted(const CompanionRun& run) {
  running_.emplace_back();
  const uint64_t presents = owner_.presents_;
  if (std::exchange(presents_when_recorded_, std::nullopt).value_or(presents) != presents)
    owner_.records_ahead_until_ = presents + kPresentsToRemember;
  if (const auto earlier = std::exchange(latest_, {}).lock()) rescue(*earlier);
  if (run.capture == 0 || !g_hot.capturing_frames) return;
  const auto shot = std::make_shared<Shot>();
  shot->capture = run.capture;
  shot->pictures = pictures;
  owner_.outbox_.add(shot);
  latest_ = running_.back() = shot;
}

void PassCopies::Recorded::finished(const CompanionRun& run) {
  if (running_.empty()) return;
  const std::shared_ptr<Shot> shot = std::move(running_.front());
  running_.pop_front();
  // That gives up their claims, so that a later frame can have the memory.
  if (is_one_time_ && run.ran) pictures.clear();
  if (!shot) return;
  const std::lock_guard lock(shot->mutex);
  shot->is_finished = true;
  shot->queue = run.ticks != 0 ? run.queue : 0;
  shot->ticks = run.ticks != 0 ? run.ticks : now_ticks();
  for (Picture& picture : shot->pictures) {
    if (!run.ran && picture.texels.data != nullptr) picture.lose(kNotSeenFinished);
  }
}

PassCopies::PassCopies(Device& device, ImageFeatures features, StagingMemory& memory, ImageOutbox& outbox)
    : device_(device),
      features_(features),
      memory_(memory),
      outbox_(outbox),
      frames_are_submits_(device.runtime->options().delimiter == Delimiter::kSubmit) {}

// Draws are wanted from two frames before the capture. Copies in those frames would use up the memory, so a
// program that records each frame just in time gets none there.
bool PassCopies::are_wanted() const {
  // A replay can afford to copy in every frame, so it prepares what is recorded once, at start-up.
  if (g_hot.capturing_frames && presents_ == 0 && replayed_window() != 0) return true;
  if (!g_hot.capturing_frames || !g_hot.draws_wanted) return false;
  return is_recording() || frames_are_submits_ || presents_ < records_ahead_until_;
}

void PassCopies::begin(VkCommandBuffer commands, std::vector<Attachment> attachments, Resolver::Pass pass,
                       bool wanted) {
  open_passes_.remove(commands);
  if (!attachments.empty()) open_passes_.set(commands, {std::move(attachments), pass, wanted});
}

void PassCopies::end(VkCommandBuffer commands) {
  const std::optional<OpenPass> open = open_passes_.remove(commands);
  CommandBuffer* buffer = find_command_buffer(commands);
  if (!open || buffer == nullptr || !buffer->recording()) return;
  // Batches that have finished give their memory back.
  if (open->wanted) device_.timeline->collect();
  const auto recorded = std::make_shared<Recorded>(*this, buffer->recording()->facts);
  for (const Attachment& attachment : open->attachments) {
    Result<AttachmentCopy> copy =
        open->wanted || !attachment.obstacle.empty()
            ? AttachmentCopy::plan(device_, features_, attachment, open->pass, memory_, recorded->pictures)
            : Error{std::string(kRecordedEarlier)};
    if (copy) {
      recorded->copies.push_back(std::move(*copy));
    } else {
      add_missing_pictures(attachment, copy.error().message, recorded->pictures);
    }
  }
  // Pictures must never name texels that no command will write, whatever fails from here on.
  std::vector<Picture> pictures = std::exchange(recorded->pictures, {});
  if (!buffer->attach(recorded)) return;
  if (!recorded->copies.empty()) {
    if (!buffer->begin_own_work("Image copies")) return;
    const CopySteps steps{device_.next, commands};
    for (const AttachmentCopy& copy : recorded->copies) copy.record(steps);
    steps.show_to_host();
    buffer->end_own_work();
  }
  recorded->pictures = std::move(pictures);
}

}  // namespace sightline::layer::images
