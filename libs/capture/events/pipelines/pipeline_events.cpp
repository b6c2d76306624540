#include "capture/events/pipelines/pipeline_events.h"

#include <map>

#include "base/text.h"

namespace sightline {
namespace {

class CompileReader final : public EventReader {
 public:
  explicit CompileReader(EventContext& context) : context_(context) {}

  bool add(const NamedEvent& named, Interval time) override {
    const PlatformEvent& event = named.event;
    if (event.kind == kCompileEvent) {
      unnamed_.emplace(event.value, Creation{time, event.thread, event.subject, std::string(named.texts[0]),
                                             std::string(named.texts[1])});
      if (unnamed_.size() > context_.history()) send(unnamed_.begin());
    } else if (event.kind == kPipelineNameEvent) {
      if (const auto found = unnamed_.find(event.value); found != unnamed_.end()) {
        found->second.name = named.texts[0];
        send(found);
      }
    } else {
      return false;
    }
    return true;
  }

  void finish() override {
    while (!unnamed_.empty()) send(unnamed_.begin());
  }

 private:
  struct Creation {
    Interval time;
    uint32_t thread;
    uint32_t count;
    std::string name;
    std::string shaders;
  };
  using Creations = std::multimap<uint64_t, Creation>;

  void send(Creations::iterator place) {
    const Creation& creation = place->second;
    const std::string name =
        creation.count > 1 ? concat(creation.name, " and ", creation.count - 1, " more") : creation.name;
    const Argument arguments[] = {{"pipelines", int64_t{creation.count}},
                                  {"shaders", std::string_view(creation.shaders)}};
    context_.sink().add_slice(context_.thread_track(creation.thread, {}), {name, category::kCompile},
                              {creation.time, arguments});
    unnamed_.erase(place);
  }

  EventContext& context_;
  Creations unnamed_;
};

}  // namespace

std::string shader_hash_text(uint64_t hash) {
  std::string text(16, '0');
  for (auto digit = text.rbegin(); hash != 0; ++digit, hash >>= 4) *digit = "0123456789abcdef"[hash & 15];
  return text;
}

std::unique_ptr<EventReader> make_pipeline_reader(EventContext& context) {
  return std::make_unique<CompileReader>(context);
}

}  // namespace sightline
