// The sensors of amdgpu, i915 and xe, in trees of files as the kernel documents them.
#include "gpu_state/fixture.h"
#include "layer/gpu_state/os/sysfs_probe.h"

namespace sightline::test {
namespace {

using layer::GpuFigure;
using layer::GpuReading;
using layer::Throttle;
using layer::throttle_bit;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

class Sysfs : public testing::Test {
 protected:
  void write(const Environment& files) const { write_tree(root, kFakePciDirectory, files); }
  void write_client(int descriptor, int client, std::string_view lines,
                    std::string_view address = kFakePciAddress) const {
    write_tree(root, "proc/self/fdinfo/",
               {{concat(descriptor),
                 concat("pos:\t0\ndrm-pdev:\t", address, "\ndrm-client-id:\t", client, "\n", lines)}});
    std::filesystem::create_directories(root.file("proc/self/fd"));
    std::error_code exists_already;
    std::filesystem::create_symlink("/dev/dri/renderD128", root.file(concat("proc/self/fd/", descriptor)),
                                    exists_already);
  }
  void write_amd_table(char format, char content, size_t offset, uint64_t bits) const {
    std::string table(offset, '\xff');
    table[2] = format;
    table[3] = content;
    write({{"gpu_metrics", table.append(reinterpret_cast<const char*>(&bits), sizeof bits)}});
  }
  // Half a second after the previous one.
  GpuReading read() {
    if (!probe) probe = layer::open_sysfs_probe(root.path(), std::string(kFakePciAddress));
    return probe->read(now += os::kSecond / 2);
  }

  ScratchDirectory root;
  std::unique_ptr<layer::GpuProbe> probe;
  int64_t now = 0;
};

TEST_F(Sysfs, AmdgpuInItsUnits) {
  write({{"uevent", "DRIVER=amdgpu\nPCI_CLASS=30000"},
         {"gpu_busy_percent", "97"},
         {"mem_busy_percent", "0"},
         {"mem_info_vram_used", "3221225472"},
         {"hwmon/hwmon4/name", "amdgpu"},
         {"hwmon/hwmon4/freq1_input", "2450000000"},
         {"hwmon/hwmon4/freq2_input", "1000000000"},
         {"hwmon/hwmon4/power1_input", "203000000"},
         {"hwmon/hwmon4/power1_cap", "255000000"},
         {"hwmon/hwmon4/temp1_input", "61500"}});
  write_client(5, 1, "drm-memory-vram:\t2048 KiB\ndrm-memory-gtt: \t4 MiB\ndrm-resident-gtt:\t4 MiB");
  GpuReading reading = read();
  const std::pair<GpuFigure, double> expected[] = {
      {GpuFigure::kLoad, 97},          {GpuFigure::kMemoryLoad, 0},   {GpuFigure::kClock, 2450},
      {GpuFigure::kMemoryClock, 1000}, {GpuFigure::kPower, 203},      {GpuFigure::kPowerLimit, 255},
      {GpuFigure::kTemperature, 61.5}, {GpuFigure::kMemoryUsed, 3072}};
  for (const auto& [figure, value] : expected) EXPECT_DOUBLE_EQ(reading[figure].value.value_or(-1), value);
  EXPECT_THAT(reading.resident_memory, ElementsAre(Pair("gtt", 4), Pair("vram", 2)));

  write({{"hwmon/hwmon4/power1_average", "190000000"},
         {"gpu_busy_percent", "busy"},
         {"hwmon/hwmon4/freq1_input", "0"}});
  reading = read();
  EXPECT_DOUBLE_EQ(reading[GpuFigure::kPower].value.value_or(-1), 190);
  EXPECT_FALSE(reading[GpuFigure::kLoad].value);
  EXPECT_EQ(reading[GpuFigure::kLoad].problem, "gpu_busy_percent holds no number");
  EXPECT_FALSE(reading[GpuFigure::kClock].value) << "A sleeping clock is no slow clock.";
}

TEST_F(Sysfs, AmdgpuThrottlingFromItsTable) {
  write({{"uevent", "DRIVER=amdgpu"},
         {"hwmon/hwmon0/name", "amdgpu"},
         {"hwmon/hwmon0/temp2_input", "60000"},
         {"hwmon/hwmon0/temp2_crit", "110000"}});
  const auto throttles = [&] { return read()[GpuFigure::kThrottles]; };
  EXPECT_THAT(throttles().problem, HasSubstr("no gpu_metrics"));
  write_amd_table(1, 3, 112, uint64_t{1} << 36 | 1);
  EXPECT_EQ(throttles().value, throttle_bit(Throttle::kPower));
  write({{"hwmon/hwmon0/temp2_input", "108000"}});
  EXPECT_EQ(throttles().value, throttle_bit(Throttle::kPower) | throttle_bit(Throttle::kHeat));
  write_amd_table(2, 2, 120, 1 << 16);
  EXPECT_EQ(throttles().value, throttle_bit(Throttle::kCurrent));
  write_amd_table(2, 4, 120, 0);
  EXPECT_EQ(throttles().value, 0);
  write_amd_table(2, 3, 120, UINT64_MAX);
  EXPECT_FALSE(throttles().value);
  write_amd_table(1, 3, 40, 1);
  EXPECT_FALSE(throttles().value);
  write_amd_table(3, 0, 120, 1);
  EXPECT_THAT(throttles().problem, HasSubstr("version 3.0"));
}

TEST_F(Sysfs, I915HasRatesFromItsSecondReading) {
  write({{"uevent", "DRIVER=i915"},
         {"drm/renderD128/dev", "226:128"},
         {"drm/card1/gt_act_freq_mhz", "1300"},
         {"drm/card1/gt/gt0/throttle_reason_status", "1"},
         {"drm/card1/gt/gt0/throttle_reason_pl1", "1"},
         {"drm/card1/gt/gt0/throttle_reason_thermal", "0"},
         {"hwmon/hwmon2/name", "i915"},
         {"hwmon/hwmon2/energy1_input", "5000000"},
         {"hwmon/hwmon2/power1_max", "0"},
         {"hwmon/hwmon2/temp1_input", "55000"},
         {"hwmon/hwmon3/name", "i915_gt0"},
         {"hwmon/hwmon3/energy1_input", "1"}});
  const auto write_clients = [&](int64_t render_ms, int64_t video_ms) {
    const std::string lines =
        concat("drm-engine-render:\t", render_ms * os::kMillisecond, " ns\ndrm-engine-video:\t",
               video_ms * os::kMillisecond, " ns\ndrm-engine-capacity-video:\t2");
    write_client(3, 7, lines);
    write_client(4, 7, lines);
    write_client(5, 8, concat("drm-engine-render:\t", render_ms * os::kMillisecond / 2, " ns"));
    write_client(6, 9, lines, "0000:00:02.0");
  };
  write_clients(1000, 0);
  GpuReading reading = read();
  EXPECT_EQ(reading[GpuFigure::kClock].value, 1300);
  EXPECT_EQ(reading[GpuFigure::kTemperature].value, 55);
  EXPECT_EQ(reading[GpuFigure::kThrottles].value, throttle_bit(Throttle::kPower));
  EXPECT_FALSE(reading[GpuFigure::kPower].value || reading[GpuFigure::kPowerLimit].value ||
               reading[GpuFigure::kLoad].value);
  EXPECT_THAT(reading.engine_loads, IsEmpty());

  write({{"hwmon/hwmon2/energy1_input", "45000000"}});
  write_clients(1200, 250);
  reading = read();
  EXPECT_EQ(reading[GpuFigure::kPower].value, 80);
  EXPECT_THAT(reading.engine_loads, ElementsAre(Pair("render", 60), Pair("video", 25)));

  write({{"hwmon/hwmon2/energy1_input", "0"}});
  write_clients(1100, 250);
  reading = read();
  EXPECT_FALSE(reading[GpuFigure::kPower].value);
  EXPECT_THAT(reading.engine_loads, ElementsAre(Pair("render", 0), Pair("video", 0)));
  write_clients(1300, 250);
  EXPECT_THAT(read().engine_loads, ElementsAre(Pair("render", 30), Pair("video", 0)));
}

TEST_F(Sysfs, XeCountsInCycles) {
  write({{"uevent", "DRIVER=xe"},
         {"tile0/gt0/freq0/act_freq", "2850"},
         {"tile0/gt0/freq0/throttle/status", "1"},
         {"tile0/gt0/freq0/throttle/reason_prochot", "1"},
         {"hwmon/hwmon5/name", "xe"},
         {"hwmon/hwmon5/energy2_input", "0"},
         {"hwmon/hwmon5/temp2_input", "70000"},
         {"hwmon/hwmon5/power1_max", "190000000"}});
  write_client(9, 3, "drm-cycles-rcs:\t100\ndrm-total-cycles-rcs:\t5000");
  read();
  write({{"hwmon/hwmon5/energy2_input", "60000000"}});
  write_client(9, 3,
               "drm-cycles-rcs:\t850\ndrm-total-cycles-rcs:\t6000\ndrm-total-vram0:\t99 "
               "MiB\ndrm-resident-vram0:\t16 MiB");
  const GpuReading reading = read();
  EXPECT_EQ(reading[GpuFigure::kClock].value, 2850);
  EXPECT_EQ(reading[GpuFigure::kPower].value, 120);
  EXPECT_DOUBLE_EQ(reading[GpuFigure::kPowerLimit].value.value_or(-1), 190);
  EXPECT_EQ(reading[GpuFigure::kTemperature].value, 70);
  EXPECT_EQ(reading[GpuFigure::kThrottles].value, throttle_bit(Throttle::kHeat));
  EXPECT_THAT(reading.engine_loads, ElementsAre(Pair("rcs", 75)));
  EXPECT_THAT(reading.resident_memory, ElementsAre(Pair("vram0", 16)));
}

TEST_F(Sysfs, EachMissingFigureHasAReason) {
  for (const char* driver : {"amdgpu", "i915", "xe"}) {
    write({{"uevent", concat("DRIVER=", driver)}});
    probe.reset();
    const GpuReading reading = read();
    for (const GpuReading::Figure& figure : reading.figures)
      EXPECT_TRUE(!figure.value && !figure.problem.empty());
    EXPECT_THAT(reading.shares_problem, HasSubstr("fdinfo"));
  }
}

}  // namespace
}  // namespace sightline::test
