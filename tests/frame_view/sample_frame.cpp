#include "frame_view/sample_frame.h"

#include <cstdint>
#include <random>

#include "base/text.h"
#include "capture/images.wire.h"
#include "capture/pipelines.wire.h"
#include "sample.frag.h"
#include "sample.vert.h"

namespace sightline::test {
namespace {

constexpr int64_t kMicrosecond = 1000;
constexpr uint32_t kQueue = 1;
// VkFormat
constexpr uint32_t kRgba8 = 37;
constexpr uint32_t kDepth32 = 126;

Interval in_nanoseconds(Interval time) {
  return {time.start * kMicrosecond, time.end * kMicrosecond};
}

template <class Item, size_t Count>
std::string bytes_of(const Item (&items)[Count]) {
  return {reinterpret_cast<const char*>(items), sizeof items};
}

std::vector<Argument> draw_arguments(int64_t vertices, int64_t pipeline, int64_t fragments) {
  return {{"vertexCount", vertices},
          {"instanceCount", int64_t{1}},
          {"pipeline", pipeline},
          {"state.viewport[0]", std::string_view("0, 0, 4 x 2")},
          {"vertices", vertices},
          {"primitives", vertices / 3},
          {"fragment_invocations", fragments}};
}

void add_shaders(FrameStoreBuilder& builder) {
  builder.add_blob(BlobKind::kShader, 0, encode(pipeline_meta::Shader{11, "boat.vert"}),
                   sample_vertex_shader());
  builder.add_blob(BlobKind::kShader, 0, encode(pipeline_meta::Shader{12, "water.frag"}),
                   sample_fragment_shader());
}

void add_pipeline(FrameStoreBuilder& builder, uint64_t id, std::string name, bool has_fragment_stage) {
  pipeline_meta::Pipeline pipeline{id, std::move(name), "graphics", {{"vertex", "main", 11}}};
  pipeline.state = {{"Rasterization", "cullMode", "BACK"}, {"Depth", "depthCompareOp", "LESS"}};
  if (has_fragment_stage) {
    pipeline.stages.push_back({"fragment", "main", 12});
    pipeline.statistics = {{"Fragment shader", "Register count", "24"}};
  }
  builder.add_blob(BlobKind::kPipeline, 0, encode(pipeline), {});
}

void add_images(FrameStoreBuilder& builder) {
  uint64_t count = 0;
  const auto add = [&](int64_t time, image_meta::Image image, const std::string& texels) {
    image.width = 4;
    image.height = 2;
    image.samples = 1;
    const image_meta::ImagePart part{
        .image = ++count, .description = image, .size = static_cast<uint32_t>(texels.size())};
    builder.add_blob(BlobKind::kImage, time, encode(part), texels, image.role != image_meta::ROLE_PRESENTED);
  };
  const uint32_t colours[] = {0xff204080, 0xff000000, 0xff000000, 0xff000000,
                              0xff000000, 0xff000000, 0xff000000, 0xff106030};
  const float depths[] = {0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.5F, 0.625F, 0.75F};
  add(2900, {.name = "Scene colour", .format = kRgba8}, bytes_of(colours));
  add(2900, {.attachment = 1, .format = kRgba8, .missing = "It is a transient attachment."}, {});
  add(2900,
      {.role = image_meta::ROLE_DEPTH,
       .aspect = image_meta::ASPECT_DEPTH,
       .attachment = 2,
       .format = kDepth32},
      bytes_of(depths));
  add(4000, {.role = image_meta::ROLE_PRESENTED, .attachment = 1, .format = kRgba8}, std::string(32, '\xff'));
}

}  // namespace

FrameStoreBuilder::FrameStoreBuilder() : process_(store.add_process(42, "game")) {
  frames_ = store.add_track({process_, TrackKind::kFrames, rank::kFrames, "Frames", "CPU", 0, 1});
  thread_ = store.add_track({process_, TrackKind::kThread, rank::kThreads, "CPU threads", "main"});
  const auto queue_track = [&](TrackKind kind, const char* name) {
    return store.add_track({process_, kind, rank::kGpuQueues + kQueue, "Queue", name});
  };
  batches_ = queue_track(TrackKind::kBatches, "Batches");
  labels_ = queue_track(TrackKind::kLabels, "Labels");
  passes_ = queue_track(TrackKind::kPasses, "Passes");
  commands_ = queue_track(TrackKind::kCommands, "Commands");
}

void FrameStoreBuilder::add(TrackId track, const SliceName& name, Interval time,
                            const std::vector<Argument>& arguments) {
  store.add_slice(track, name, {in_nanoseconds(time), arguments});
}

void FrameStoreBuilder::add_frame(uint64_t number, Interval cpu, Interval gpu) {
  store.add_frame(frames_,
                  {.number = number, .cpu = in_nanoseconds(cpu), .gpu = in_nanoseconds(gpu), .submits = 1});
  add(frames_, {concat("Frame ", number), category::kFrame}, cpu, {});
}

void FrameStoreBuilder::add_batch(Interval time, int64_t submitted) {
  store.add_slice(thread_, {"vkQueueSubmit", category::kApi},
                  {.time = in_nanoseconds({submitted - 1, submitted}), .flow_out = ++submissions_});
  store.add_slice(batches_, {"Batch", category::kBatch},
                  {.time = in_nanoseconds(time), .flow_in = submissions_});
}

void FrameStoreBuilder::add_label(std::string_view name, Interval time,
                                  const std::vector<Argument>& arguments) {
  add(labels_, {name, category::kLabel}, time, arguments);
}

void FrameStoreBuilder::add_pass(std::string_view name, Interval time, int64_t draws) {
  add(passes_, {name, category::kPass}, time, {{"draws", draws}, {"width", int64_t{4}}});
}

void FrameStoreBuilder::add_own_work(Interval time) {
  add(passes_, {"Image copies", category::kOwnWork}, time, {});
}

void FrameStoreBuilder::add_command(std::string_view function, Interval time,
                                    const std::vector<Argument>& arguments) {
  add(commands_, {function, category::kCommand}, time, arguments);
}

void FrameStoreBuilder::add_blob(BlobKind kind, int64_t time, std::string description, std::string data,
                                 bool on_queue) {
  store.add_blob(
      {kind, process_, on_queue ? kQueue : 0, time * kMicrosecond, std::move(description), std::move(data)});
}

std::string sample_vertex_shader() {
  return bytes_of(sample_vert);
}

std::string sample_fragment_shader() {
  return bytes_of(sample_frag);
}

void add_sample_frames(FrameStoreBuilder& builder) {
  builder.add_fact("Capture", "frame, draw detail");
  builder.add_frame(7, {1000, 4000}, {2000, 3500});
  builder.add_batch({2000, 3500}, 1900);
  builder.add_label("Geometry", {2100, 3000}, {{"sightline_copies_ms", 0.1}});
  builder.add_pass("Shadows", {2100, 2400}, 2);
  builder.add_command("vkCmdDraw", {2100, 2300}, draw_arguments(300, 1, 0));
  builder.add_command("vkCmdDraw", {2200, 2400}, draw_arguments(600, 1, 0));
  builder.add_pass(kMarkupPassName, {2400, 2900}, 2);
  builder.add_label("Boats", {2450, 2850});
  builder.add_command("vkCmdDrawIndexed", {2450, 2850}, draw_arguments(36, 2, 5000));
  builder.add_command("vkCmdDraw", {2870, 2870},
                      {{"vertexCount", int64_t{3}},
                       {"pipeline", int64_t{2}},
                       {"untimed", true},
                       {"no_statistics", std::string_view("The program had a query of its own open.")}});
  builder.add_own_work({2900, 3000});
  builder.add_command("vkCmdPipelineBarrier", {3000, 3010});
  builder.add_pass("Dispatches", {3100, 3400});
  builder.add_command("vkCmdDispatch", {3100, 3400},
                      {{"groupCountX", int64_t{8}},
                       {"pipeline", int64_t{9}},
                       {"compute_invocations", int64_t{512}},
                       {"mesh_invocations", int64_t{7}}});
  builder.add_frame(8, {4000, 7000}, {5000, 5500});
  builder.add_batch({5000, 5500}, 4900);
  builder.add_pass("Menu", {5100, 5400}, 1);
  builder.add_command("vkCmdDraw", {5100, 5400}, draw_arguments(6, 2, 80));
  add_shaders(builder);
  add_pipeline(builder, 1, "Depth only", false);
  add_pipeline(builder, 2, "Water", true);
  add_images(builder);
}

Store crowded_frame(uint32_t passes, uint32_t draws_per_pass) {
  constexpr int64_t kPipelines = 200;
  FrameStoreBuilder builder;
  builder.add_fact("Capture", "frame, draw detail");
  add_shaders(builder);
  for (int64_t id = 1; id <= kPipelines; ++id) add_pipeline(builder, id, concat("Material ", id), true);
  std::minstd_rand random(passes);
  int64_t now = 10;
  for (uint32_t pass = 0; pass < passes; ++pass) {
    const int64_t start = now;
    for (uint32_t draw = 0; draw < draws_per_pass; ++draw) {
      const auto vertices = static_cast<int64_t>(3 * (1 + random() % 3000));
      const int64_t length = 1 + vertices / 2000 + (random() % 5000 == 0 ? 40 : 0);
      builder.add_command(
          "vkCmdDrawIndexed", {now, now + length},
          draw_arguments(vertices, 1 + static_cast<int64_t>(random() % kPipelines), length * 900));
      now += length;
    }
    builder.add_pass(concat("Pass ", pass), {start, now}, draws_per_pass);
  }
  builder.add_batch({10, now}, 5);
  builder.add_frame(7, {0, now + 10}, {10, now});
  return builder.finish();
}

}  // namespace sightline::test
