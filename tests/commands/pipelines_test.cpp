// What captures say of pipelines: their state and shaders in a Frame launch, and their creation in any.
#include <csignal>
#include <set>

#include "frame_rig.h"

namespace sightline::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::MatchesRegex;
using testing::Pair;
using testing::UnorderedElementsAre;

class Pipelines : public FrameRig {
 protected:
  template <class Message>
  static std::vector<std::pair<Message, std::string>> blobs_of(const Store& store, BlobKind kind) {
    std::vector<std::pair<Message, std::string>> found;
    for (const StoredBlob& blob : store.blobs()) {
      if (blob.kind != kind) continue;
      EXPECT_TRUE(decode(blob.description, found.emplace_back(Message(), blob.data).first));
    }
    return found;
  }

  static pipeline_meta::Pipeline pipeline_of(const Store& store, std::string_view command, size_t index = 0) {
    const auto id = slices(store, category::kCommand, command).at(index).argument<int64_t>("pipeline");
    for (const auto& [pipeline, data] : blobs_of<pipeline_meta::Pipeline>(store, BlobKind::kPipeline)) {
      if (static_cast<int64_t>(pipeline.id) == id) return pipeline;
    }
    ADD_FAILURE() << "The capture lacks the pipeline of a " << command;
    return {};
  }

  // By stage. Empty where the capture lacks it.
  static Texts code_of(const Store& store, const pipeline_meta::Pipeline& pipeline) {
    Texts code;
    for (const pipeline_meta::Stage& stage : pipeline.stages) {
      EXPECT_EQ(stage.entry_point, "main");
      code[stage.stage];
      for (const auto& [shader, data] : blobs_of<pipeline_meta::Shader>(store, BlobKind::kShader)) {
        if (shader.hash == stage.shader) code[stage.stage] += data;
      }
    }
    return code;
  }

  static std::string spirv(std::string_view name) {
    return contents_of(concat(KNOWN_SHADERS "/", name, ".spv"));
  }
  static Texts cover_code() { return {{"vertex", spirv("cover.vert")}, {"fragment", spirv("tint.frag")}}; }

  static Texts texts_of(const std::vector<pipeline_meta::Property>& properties) {
    Texts texts;
    for (const auto& [group, name, value] : properties) texts[concat(group, ": ", name)] += value;
    return texts;
  }

  static void expect_cover_state(const pipeline_meta::Pipeline& pipeline) {
    EXPECT_THAT(
        texts_of(pipeline.state),
        includes({{"Pipeline: layout", "Shared layout"},
                  {"Input assembly: topology", "TRIANGLE_LIST"},
                  {"Viewport: pViewports", "dynamic"},
                  {"Rasterization: cullMode", "BACK"},
                  {"Rasterization: frontFace", "CLOCKWISE"},
                  {"Multisample: rasterizationSamples", "1"},
                  {"Color blend: pAttachments[0]",
                   "{blendEnable=true, srcColorBlendFactor=ONE, dstColorBlendFactor=ONE_MINUS_SRC_COLOR, "
                   "colorBlendOp=ADD, srcAlphaBlendFactor=ZERO, dstAlphaBlendFactor=ZERO, alphaBlendOp=ADD, "
                   "colorWriteMask=R | A}"},
                  {"Attachments: color 0", "R32_SFLOAT"},
                  {"Dynamic state: SCISSOR", "set by a command"},
                  {"Specialization constants, fragment: constant 3", "7"},
                  {"Specialization constants, fragment: constant 8", "1056964608, or 0.5 as a float"}}));
  }

  // Of the passes that have one, in order.
  static std::vector<std::string> pass_hashes(const Store& store) {
    std::vector<std::string> hashes;
    for (const Slice& pass : slices(store, category::kPass)) {
      if (const auto hash = pass.argument<std::string_view>("shaders")) hashes.emplace_back(*hash);
    }
    return hashes;
  }
};

TEST_P(Pipelines, ALateFrameHasThoseThatItUsesWithTheirDestroyedModules) {
  const Store store = capture_of(run_known(validated(late_frame()), {"scene", "more_binds"}));
  const pipeline_meta::Pipeline cover = pipeline_of(store, "vkCmdDraw");
  EXPECT_EQ(cover.name, "Cover");
  EXPECT_EQ(cover.kind, "graphics");
  EXPECT_TRUE(code_of(store, cover) == cover_code());
  expect_cover_state(cover);
  EXPECT_EQ(texts_of(cover.state)["Vertex input: pVertexBindingDescriptions[0]"],
            "{binding=1, stride=20, inputRate=INSTANCE}");
  EXPECT_EQ(pipeline_of(store, "vkCmdDrawIndexed").id, cover.id);
  EXPECT_EQ(texts_of(pipeline_of(store, "vkCmdDraw", 1).state)["Viewport: pScissors[0]"],
            "{offset={x=0, y=0}, extent={width=64, height=64}}");
  const pipeline_meta::Pipeline blocks = pipeline_of(store, "vkCmdDispatch");
  EXPECT_EQ(blocks.kind, "compute");
  EXPECT_TRUE(code_of(store, blocks) == (Texts{{"compute", spirv("block.comp")}}));
  // Either the driver's statistics, or why there are none.
  EXPECT_NE(blocks.statistics.empty(), blocks.note.empty());

  std::vector<std::string> names;
  for (const auto& [pipeline, data] : blobs_of<pipeline_meta::Pipeline>(store, BlobKind::kPipeline))
    names.push_back(pipeline.name);
  for (const auto& [shader, data] : blobs_of<pipeline_meta::Shader>(store, BlobKind::kShader))
    names.push_back(shader.name);
  EXPECT_THAT(names,
              UnorderedElementsAre("Cover", "Blocks", "", "cover.vert", "tint.frag", "block.comp", "", ""));
}

TEST_P(Pipelines, TheDriversStatisticsAreKept) {
  const bool is_real = platform() == Platform::kHardware;
  const Environment launch = validated(late_frame());
  const Store store =
      capture_of(run_known(is_real ? launch
                                   : with_other_layer(launch, "VK_LAYER_SIGHTLINE_executables_shim",
                                                      test_program("executables_shim")),
                           {"scene"}));
  const pipeline_meta::Pipeline cover = pipeline_of(store, "vkCmdDraw");
  if (is_real && cover.note.find("it lacks") != std::string::npos) GTEST_SKIP() << cover.note;
  EXPECT_THAT(cover.statistics, testing::Not(IsEmpty()));
  EXPECT_EQ(cover.note, "");
  EXPECT_EQ(texts_of(cover.state)["Pipeline: flags"], "0")
      << "The flag that asks for them is not the program's.";
  if (is_real) return;
  EXPECT_THAT(texts_of(cover.statistics), includes({{"VS: Subgroup size", "32"},
                                                    {"VS: Spills", "true"},
                                                    {"VS: Bias", "-3"},
                                                    {"VS: Registers", "10"},
                                                    {"FS: Registers", "11"},
                                                    {"FS: Occupancy", "0.25"}}));
}

TEST_P(Pipelines, PointersThatVulkanIgnoresAreNotFollowed) {
  if (const auto reason = reason_to_skip(run_known(bare(), {"ignored_pointers"}))) GTEST_SKIP() << *reason;
  const Store store = capture_of(run_known(frame_launch(), {"ignored_pointers"}));
  const Texts shallow = texts_of(pipeline_of(store, "vkCmdDraw").state);
  EXPECT_THAT(shallow,
              includes({{"Viewport: pScissors", "dynamic"}, {"Attachments: color 0", "R32_SFLOAT"}}));
  EXPECT_THAT(shallow, has_no_key("Depth"));
  const Texts discarding = texts_of(pipeline_of(store, "vkCmdDraw", 1).state);
  EXPECT_THAT(discarding, Contains(Pair("Rasterization: rasterizerDiscardEnable", "true")));
  EXPECT_THAT(discarding, has_no_key("Color blend"));
  EXPECT_THAT(arguments_of(slices(store, category::kCommand, "vkCmdDraw").at(0))["state.descriptorSet[0]"],
              HasSubstr("pBufferInfo=[{buffer=Pushed, offset=256, range=64}]"));
}

TEST_P(Pipelines, OneLinkedFromLibrariesIsLikeOneMadeWhole) {
  // The old validation layer misjudges these libraries with no profiler loaded.
  const ScenarioRun run =
      run_known(platform() == Platform::kSystem ? frame_launch() : validated(frame_launch()), {"libraries"});
  if (run.was_skipped()) GTEST_SKIP() << run.err;
  const Store store = capture_of(run);
  const pipeline_meta::Pipeline linked = pipeline_of(store, "vkCmdDraw");
  EXPECT_EQ(linked.name, "Linked");
  EXPECT_TRUE(code_of(store, linked) == cover_code());
  expect_cover_state(linked);
  const std::vector<std::string> hashes = pass_hashes(store);
  ASSERT_EQ(hashes.size(), 2U);
  EXPECT_EQ(hashes[0], hashes[1]);
}

TEST_P(Pipelines, ShaderObjectsTakeAPipelinesPlace) {
  const ScenarioRun run = run_known(validated(frame_launch()), {"shader_objects"});
  if (run.was_skipped()) GTEST_SKIP() << run.err;
  const Store store = capture_of(run);
  EXPECT_EQ(pipeline_of(store, "vkCmdDraw").name, "Cover");
  const pipeline_meta::Pipeline objects = pipeline_of(store, "vkCmdDraw", 1);
  EXPECT_EQ(objects.kind, "shader objects");
  EXPECT_EQ(objects.name, "Corners + Tint");
  EXPECT_TRUE(code_of(store, objects) == cover_code());
  EXPECT_EQ(texts_of(objects.state)["Specialization constants, fragment: constant 3"], "7");
  EXPECT_THAT(arguments_of(slices(store, category::kCommand, "vkCmdDraw").at(1)),
              includes({{"state.cullMode", "BACK"},
                        {"state.sampleMask", "samples=1, pSampleMask=0x1"},
                        {"state.stencilReference.front", "1"},
                        {"state.stencilReference.back", "2"},
                        {"state.colorWriteMask[0]", "R"},
                        {"vertex_invocations", "3"}}));
  EXPECT_THAT(names_of(slices(store, category::kCompile)), Contains("Corners and 1 more"));
}

TEST_P(Pipelines, ADeferredRayTracingPipelineHasItsLibrarysShaders) {
  // Under the validation layer, the program crashes with no profiler loaded.
  if (const auto reason = reason_to_skip(run_known(bare(), {"deferred_rays"}))) GTEST_SKIP() << *reason;
  const ScenarioRun run = run_known(frame_launch(), {"deferred_rays"});
  const Store store = capture_of(run);
  const pipeline_meta::Pipeline rays = pipeline_of(store, "vkCmdTraceRaysKHR");
  EXPECT_EQ(rays.name, "Rays");
  EXPECT_EQ(rays.kind, "ray tracing");
  EXPECT_TRUE(code_of(store, rays) == (Texts{{"ray generation", spirv("idle.rgen")}}));
  Texts trace = arguments_of(slices(store, category::kCommand, "vkCmdTraceRaysKHR").at(0));
  char address[17] = {};
  std::to_chars(address, address + 16, run.total("table"), 16);
  EXPECT_EQ(trace["pRaygenShaderBindingTable"],
            concat("{deviceAddress=0x", address, ", stride=32, size=32}"));
  EXPECT_THAT(trace["no_statistics"], HasSubstr("this kind of command"));
}

TEST_P(Pipelines, KeptCodeIsBoundedAndWhatIsLeftOutSaysWhy) {
  const Store store = capture_of(run_known(frame_launch({{"SIGHTLINE_MEMORY", "4"}}), {"oversized_shaders"}));
  EXPECT_EQ(code_of(store, pipeline_of(store, "vkCmdDraw", 0))["vertex"].size(),
            (3U << 20) + spirv("cover.vert").size());
  for (const auto& [index, reason] : {std::pair(1, "a larger --memory"), std::pair(2, "larger than 4 MiB")}) {
    const pipeline_meta::Pipeline pipeline = pipeline_of(store, "vkCmdDraw", index);
    EXPECT_TRUE(code_of(store, pipeline) == (Texts{{"vertex", ""}, {"fragment", spirv("tint.frag")}}));
    EXPECT_THAT(pipeline.note, HasSubstr(reason));
  }
}

TEST_P(Pipelines, EveryLaunchNamesCreationsInsideTheirCalls) {
  const Store store = capture_of(run_known(capturing("pass"), {"scene"}));
  const std::vector<Slice> compiles = slices(store, category::kCompile);
  ASSERT_THAT(names_of(compiles), ElementsAre(MatchesRegex("graphics pipeline [0-9a-f]{8}"), "Cover",
                                              "Never drawn with", "Blocks"));
  const Slice call = slices(store, category::kApi, "vkCreateComputePipelines").at(0);
  EXPECT_EQ(compiles[3].ref.track, call.ref.track);
  EXPECT_TRUE(call.time.start <= compiles[3].time.start && compiles[3].time.end <= call.time.end);
}

TEST_P(Pipelines, TheFlightRecorderHasCreationsAndTheShadersOfPasses) {
  const Environment launch =
      with(idle(), {{"SIGHTLINE_CAPTURE_DIR", scratch().path()}, {"SIGHTLINE_FLIGHT_SECONDS", "600"}});
  EXPECT_EQ(run_known(launch, {"scene", "then_die"}).status, 128 + SIGKILL);
  const Store store = take_capture();
  EXPECT_THAT(names_of(slices(store, category::kCompile)), testing::IsSupersetOf({"Cover", "Blocks"}));
  EXPECT_EQ(pass_hashes(store).size(), 20U);
}

TEST_P(Pipelines, APassesHashDependsOnlyOnTheShadersThatItUses) {
  const std::vector<std::string> hashes = pass_hashes(capture_of(run_known(capturing("pass"), {"scene"})));
  ASSERT_EQ(hashes.size(), 20U)
      << "Each frame has a render pass and a run of dispatches; copies use no shaders.";
  EXPECT_EQ(std::set(hashes.begin(), hashes.end()).size(), 2U);
  EXPECT_EQ(pass_hashes(capture_of(run_known(capturing("pass"), {"scene", "more_binds"}))), hashes);
  EXPECT_EQ(pass_hashes(capture_of(run_known(frame_launch(), {"scene", "prerecorded"}))), hashes);
  // One of the scene's two pipelines.
  EXPECT_NE(pass_hashes(capture_of(run_known(capturing("pass"), {"many", "1"}))).at(0), hashes[0]);
}

ON_PLATFORMS(Pipelines, all_platforms());

}  // namespace
}  // namespace sightline::test
