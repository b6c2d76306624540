// Stores with frames whose insides are known.
#pragma once

#include <string>
#include <vector>

#include "capture/store/store_builder.h"

namespace sightline::test {

// One process with one queue. Times are microseconds.
class FrameStoreBuilder {
 public:
  FrameStoreBuilder();

  void add_frame(uint64_t number, Interval cpu, Interval gpu);
  // `submitted` is when the call that submitted it ended.
  void add_batch(Interval time, int64_t submitted);
  void add_label(std::string_view name, Interval time, const std::vector<Argument>& arguments = {});
  void add_pass(std::string_view name, Interval time, int64_t draws = 0);
  void add_own_work(Interval time);
  void add_command(std::string_view function, Interval time, const std::vector<Argument>& arguments = {});
  void add_fact(std::string_view key, std::string_view value) { store.add_fact(process_, key, value); }
  void add_blob(BlobKind kind, int64_t time, std::string description, std::string data,
                bool on_queue = false);
  Store finish() { return std::move(store).finish(); }

  StoreBuilder store;

 private:
  void add(TrackId track, const SliceName& name, Interval time, const std::vector<Argument>& arguments);

  ProcessId process_;
  TrackId frames_, thread_, batches_, labels_, passes_, commands_;
  uint64_t submissions_ = 0;
};

std::string sample_vertex_shader();
std::string sample_fragment_shader();

constexpr std::string_view kMarkupPassName = "<b>Water</b> & sky";

// Frame 7 has, with the commands' numbers:
//   Geometry > Shadows (300 µs): 1 and 2, which overlap and take 200 µs each, with the pipeline "Depth only"
//   Geometry > kMarkupPassName (500 µs) > Boats: 3, of 400 µs; then 4, untimed; both with "Water"
//   Sightline's copies; 5, a barrier; Dispatches: 6, with a pipeline that the capture does not describe
// The second pass has a 4 x 2 colour image, a depth image and one that is missing. Frame 8 has one draw.
void add_sample_frames(FrameStoreBuilder& builder);

// One frame of that many draws, with 200 pipelines and state for each draw.
Store crowded_frame(uint32_t passes, uint32_t draws_per_pass);

}  // namespace sightline::test
