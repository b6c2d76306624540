// NVML for one GPU, whose figures are the files in FAKE_NVML_DIRECTORY; one without a file is not supported.
// It hangs in its start while there is a file "hang", and prints what a well-behaved user would never do.
#include <sys/prctl.h>
#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

namespace {

constexpr int kNotSupported = 3;
constexpr int kNotFound = 6;
std::atomic<int> users;
char the_gpu;

// Like the real library's, it is made when the library is loaded and goes at exit.
struct Lifetime {
  ~Lifetime() { has_ended = true; }
  static inline std::atomic<bool> has_ended;
} lifetime;

void say(const char* line) {
  dprintf(STDOUT_FILENO, "%s\n", line);
}

std::string path_of(const char* name) {
  return std::string(std::getenv("FAKE_NVML_DIRECTORY")) + "/" + name;
}

void check_caller() {
  char thread[16] = {};
  prctl(PR_GET_NAME, thread);
  if (std::string_view(thread) != "sightline-gpu") say("VUID-nvml: called on a thread that must not wait");
  if (users <= 0) say("VUID-nvml: called while it is not initialized");
  if (Lifetime::has_ended) say("VUID-nvml: called after its destructors");
}

template <class Number>
int read_figure(const void* gpu, const char* name, Number* value) {
  check_caller();
  if (gpu != &the_gpu) say("VUID-nvml: called with an unknown GPU");
  FILE* file = std::fopen(path_of(name).c_str(), "re");
  if (file == nullptr) return kNotSupported;
  char text[32] = {};
  const bool has_text = std::fgets(text, sizeof text, file) != nullptr;
  std::fclose(file);
  *value = static_cast<Number>(std::strtoull(text, nullptr, 0));
  return has_text ? 0 : kNotSupported;
}

int find_gpu(bool matches, void** gpu) {
  check_caller();
  *gpu = matches ? &the_gpu : nullptr;
  return matches ? 0 : kNotFound;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are NVIDIA's names.
#pragma GCC visibility push(default)
extern "C" {

int nvmlInit_v2() {
  constexpr int kVersionMismatch = 18;
  say("nvml_starts 1");
  while (access(path_of("hang").c_str(), F_OK) == 0) usleep(10'000);
  if (access(path_of("mismatch").c_str(), F_OK) == 0) return kVersionMismatch;
  ++users;
  check_caller();
  return 0;
}
int nvmlShutdown() {
  check_caller();
  --users;
  say("nvml_ends 1");
  return 0;
}
const char* nvmlErrorString(int code) {
  return code == kNotSupported ? "Not Supported" : "Driver/library version mismatch";
}
int nvmlDeviceGetHandleByPciBusId_v2(const char* address, void** gpu) {
  return find_gpu(std::string_view(address) == "0000:0a:00.0", gpu);
}
int nvmlDeviceGetHandleByUUID(const char* uuid, void** gpu) {
  return find_gpu(std::string_view(uuid) == "GPU-00010203-0405-0607-0809-0a0b0c0d0e0f", gpu);
}
int nvmlDeviceGetUtilizationRates(void* gpu, unsigned* gpu_and_memory) {
  read_figure(gpu, "memory_load", &gpu_and_memory[1]);
  return read_figure(gpu, "load", &gpu_and_memory[0]);
}
int nvmlDeviceGetClockInfo(void* gpu, int type, unsigned* mhz) {
  return read_figure(gpu, type == 0 ? "graphics_clock" : type == 2 ? "memory_clock" : "other_clock", mhz);
}
int nvmlDeviceGetPowerUsage(void* gpu, unsigned* milliwatts) {
  return read_figure(gpu, "power", milliwatts);
}
int nvmlDeviceGetEnforcedPowerLimit(void* gpu, unsigned* milliwatts) {
  return read_figure(gpu, "power_limit", milliwatts);
}
int nvmlDeviceGetTemperature(void* gpu, int sensor, unsigned* celsius) {
  return read_figure(gpu, sensor == 0 ? "temperature" : "other_temperature", celsius);
}
int nvmlDeviceGetMemoryInfo(void* gpu, uint64_t* total_free_and_used) {
  total_free_and_used[0] = total_free_and_used[1] = 1;
  return read_figure(gpu, "memory_used", &total_free_and_used[2]);
}
// Only the older of its two names.
int nvmlDeviceGetCurrentClocksThrottleReasons(void* gpu, uint64_t* reasons) {
  return read_figure(gpu, "reasons", reasons);
}
}
#pragma GCC visibility pop
// NOLINTEND(readability-identifier-naming)
