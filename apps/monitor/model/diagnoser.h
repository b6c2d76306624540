// Says why the selected program is silent, once it has been for long enough.
#pragma once

#include <string>

#include "monitor/model/background.h"

namespace sightline::monitor {

class ProgramRun;
class Target;

class Diagnoser {
 public:
  // Either may be null. The launch comes first, as long as none of its processes has used Vulkan.
  void poll(int64_t now, const ProgramRun* run, const Target* target);
  // Empty while there is nothing to say.
  const std::string& sentence() const { return sentence_; }

 private:
  struct Finding {
    std::string subject;
    std::string sentence;
  };

  void set_subject(const std::string& subject);

  std::string subject_;
  std::string sentence_;
  int64_t next_look_ = 0;
  Background<Finding> looking_;
};

}  // namespace sightline::monitor
