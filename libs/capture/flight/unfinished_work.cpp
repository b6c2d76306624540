#include "capture/flight/unfinished_work.h"

#include <algorithm>

#include "base/text.h"

namespace sightline {

void UnfinishedWork::add_submitted(const SubmittedBatch& batch, std::string_view contents) {
  queues_[batch.queue].in_flight.push_back(
      {batch.submission, frame_by_device_[batch.device], std::string(contents)});
}

void UnfinishedWork::add_mark(const Mark& mark) {
  if (mark.kind == MarkKind::kPresent) frame_by_device_[mark.device] = mark.number + 1;
  if (mark.kind != MarkKind::kBatch) return;
  Queue& queue = queues_[mark.subject];
  // A queue's batches are collected in order.
  while (!queue.in_flight.empty() && queue.in_flight.front().submission <= mark.submission) {
    Batch batch = std::move(queue.in_flight.front());
    queue.in_flight.pop_front();
    if (batch.submission != mark.submission) continue;
    if ((mark.flags & Mark::kEndUnseen) != 0) {
      queue.last_unseen = std::move(batch);
    } else {
      queue.last_finished = std::move(batch);
      queue.last_unseen.reset();
    }
    break;
  }
}

std::string UnfinishedWork::describe(const Batch& batch) {
  return concat("submission ", batch.submission, batch.frame != 0 ? concat(" of frame ", batch.frame) : "",
                batch.contents.empty() ? "" : concat(" (", batch.contents, ")"));
}

std::vector<meta::Fact> UnfinishedWork::describe(std::span<const meta::Queue> queues) const {
  constexpr size_t kMostListed = 4;
  std::vector<meta::Fact> facts;
  for (const meta::Queue& description : queues) {
    const auto found = queues_.find(description.id);
    if (found == queues_.end()) continue;
    const Queue& queue = found->second;
    const std::string name = concat("queue ", description.family, ".", description.index,
                                    description.name.empty() ? "" : " ", description.name);
    std::string in_flight;
    for (size_t i = 0; i < std::min(kMostListed, queue.in_flight.size()); ++i) {
      in_flight += concat(i == 0 ? "" : "; ", describe(queue.in_flight[i]));
    }
    if (queue.in_flight.size() > kMostListed)
      in_flight += concat("; and ", queue.in_flight.size() - kMostListed, " more");
    facts.push_back({"Last seen finished on " + name,
                     queue.last_finished ? describe(*queue.last_finished) : "nothing in this recording"});
    if (queue.last_unseen)
      facts.push_back({"Last submitted with no known end on " + name, describe(*queue.last_unseen)});
    if (!queue.last_unseen || !in_flight.empty())
      facts.push_back({"In flight on " + name, in_flight.empty() ? "nothing" : in_flight});
  }
  return facts;
}

}  // namespace sightline
