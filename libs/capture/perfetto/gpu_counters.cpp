#include "capture/perfetto/gpu_counters.h"

#include "base/text.h"
#include "capture/perfetto/fields.h"
#include "capture/perfetto/wire.h"

namespace sightline::perfetto {
namespace {

// By MeasureUnit.
constexpr std::string_view kMeasureUnits[] = {
    "",   "bits", "kbit", "Mbit",     "Gbit",   "Tbit",       "Pbit",      "bytes",       "kB", "MB", "GB",
    "TB", "PB",   "Hz",   "kHz",      "MHz",    "GHz",        "THz",       "PHz",         "ns", "µs", "ms",
    "s",  "min",  "h",    "vertices", "pixels", "triangles",  "mW",        "W",           "kW", "J",  "V",
    "A",  "°C",   "°F",   "K",        "%",      "primitives", "fragments", "instructions"};

std::string product_of_units(std::string_view spec, uint32_t number) {
  std::string product;
  for (const uint64_t unit : varints_in(spec, number)) {
    if (unit == 0) continue;
    append(product, product.empty() ? "" : "·");
    append(product, unit < std::size(kMeasureUnits) ? kMeasureUnits[unit] : "?");
  }
  return product;
}

}  // namespace

void GpuCounters::read_specs(std::string_view descriptor, Specs& specs) {
  for (Field field(descriptor); field.next();) {
    if (field.number() != gpu_counter::kSpecs) continue;
    const std::string_view spec = field.bytes();
    std::string unit = product_of_units(spec, gpu_counter::kSpecNumerators);
    if (const std::string per = product_of_units(spec, gpu_counter::kSpecDenominators); !per.empty()) {
      unit = concat(unit.empty() ? "1" : unit, '/', per);
    }
    specs[uint32_in(spec, gpu_counter::kId)] = {
        bytes_in(spec, gpu_counter::kSpecName), unit,
        uint_in(spec, gpu_counter::kSpecDirection) != gpu_counter::kLooksForward};
  }
}

void GpuCounters::add_descriptor_in(std::string_view event) {
  const std::string_view descriptor = bytes_in(event, gpu_counter::kDescriptor);
  if (!descriptor.empty()) read_specs(descriptor, specs_by_gpu_[uint32_in(event, gpu_counter::kGpuId)]);
}

void GpuCounters::add_samples_in(std::string_view event, std::optional<int64_t> time,
                                 const Sequence& sequence) {
  uint32_t gpu = uint32_in(event, gpu_counter::kGpuId);
  // One descriptor may serve several GPUs.
  auto described = specs_by_gpu_.find(gpu);
  if (described == specs_by_gpu_.end()) described = specs_by_gpu_.begin();
  const Specs* specs = described != specs_by_gpu_.end() ? &described->second : nullptr;
  const std::string_view entry =
      sequence.entry(interned::kGpuCounterDescriptors, uint_in(event, gpu_counter::kDescriptorIid));
  if (!entry.empty()) {
    const auto [found, is_new] = interned_specs_.try_emplace(entry.data());
    if (is_new) read_specs(bytes_in(entry, interned::kValue), found->second);
    specs = &found->second;
    if (gpu == 0) gpu = uint32_in(entry, gpu_counter::kGpuId);
  }
  const Spec unknown;
  for (Field sample(event); sample.next();) {
    if (sample.number() != gpu_counter::kCounters) continue;
    std::optional<double> value;
    for (Field field(sample.bytes()); field.next();) {
      if (field.number() == gpu_counter::kInt) value = static_cast<double>(field.integer());
      if (field.number() == gpu_counter::kDouble) value = field.real();
    }
    if (!time || !value) {
      context_.builder.add_skipped(time ? "GPU counter samples without a value" : kEventsWithoutTime);
      continue;
    }
    const uint32_t id = uint32_in(sample.bytes(), gpu_counter::kId);
    const Spec& spec = specs != nullptr && specs->contains(id) ? specs->at(id) : unknown;
    std::string name = spec.name.empty() ? concat("Counter ", id) : std::string(spec.name);
    if (gpu != 0) name = concat(gpu_title(gpu), " · ", name);
    context_.counters.add_sample({0, kGpuCounters, name, spec.unit, id, spec.looks_back}, *time, *value);
  }
}

}  // namespace sightline::perfetto
