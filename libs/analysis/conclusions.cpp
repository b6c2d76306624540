#include "analysis/conclusions.h"

namespace sightline {

Conclusions conclude(const Store& store, std::span<const Hitch> hitches) {
  constexpr size_t kMostBins = 40;
  const Track* track = store.main_frames();
  const std::span<const Frame> frames = track != nullptr ? track->frames : std::span<const Frame>();
  return {.verdict = verdict_of_run(frames),
          .band = VerdictBand(frames),
          .causes = track != nullptr ? explain_hitches(store, *track, hitches) : std::vector<HitchCause>(),
          .findings = track != nullptr ? find_findings(store, *track) : std::nullopt,
          .pacing = pacing_of(frames),
          .queues = queue_use(store, measured_stretch(store)),
          .histogram = histogram_of(frames, kMostBins),
          .typical_frame = typical_frame(store),
          .clock = find_clock_movement(store)};
}

std::vector<const Process*> processes_to_report(const Store& store) {
  std::vector<bool> has_tracks(store.processes().size());
  for (const Track& track : store.tracks()) has_tracks[track.info.process] = true;
  std::vector<const Process*> processes;
  for (size_t i = 0; i < has_tracks.size(); ++i) {
    const Process& process = store.processes()[i];
    // A program that made no Vulkan call still has its command line.
    const bool has_own_story = !process.facts.empty() && (process.is_system || store.tracks().empty());
    if (has_tracks[i] || has_own_story) processes.push_back(&process);
  }
  return processes;
}

}  // namespace sightline
