#include "capture/timeline/json_encoder.h"

#include "capture/timeline/chrome_json_writer.h"
#include "capture/timeline/interpreter.h"

namespace sightline {
namespace {

class JsonEncoder final : public Encoder {
 public:
  explicit JsonEncoder(bool continuing)
      : writer_(continuing), interpreter_(writer_, Interpreter::Source::kStream) {}

  void add_metadata(const meta::Metadata& metadata) override {
    if (metadata.start) writer_.set_origin(clamp_time(metadata.start->monotonic_ns));
    interpreter_.add_metadata(metadata);
    if (metadata.end) interpreter_.finish();
  }
  void add_calls(uint32_t thread, std::string_view thread_name, std::span<const Call> calls) override {
    interpreter_.add_calls(thread, thread_name, calls);
  }
  void add_marks(std::span<const Mark> marks) override { interpreter_.add_marks(marks); }
  void add_zones(std::span<const NamedZone> zones) override { interpreter_.add_zones(zones); }
  void add_events(std::span<const NamedEvent> events) override { interpreter_.add_events(events); }
  // The format has no place for them.
  void add_blob(const Blob& /*blob*/) override {}
  std::string& pending() override { return writer_.pending(); }
  std::string_view trailer() const override { return ChromeJsonWriter::kTrailer; }

 private:
  ChromeJsonWriter writer_;
  Interpreter interpreter_;
};

}  // namespace

std::unique_ptr<Encoder> make_json_encoder(bool continuing) {
  return std::make_unique<JsonEncoder>(continuing);
}

}  // namespace sightline
