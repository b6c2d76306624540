// Builds Perfetto traces byte by byte, and turns stores into lines of text. The tests spell out field numbers
// rather than share the reader's, so that a wrong one shows.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "capture/store/store.h"

namespace sightline::test {

using Lines = std::vector<std::string>;

std::string number(uint32_t field, int64_t value);
std::string fixed(uint32_t field, uint64_t value);
std::string real(uint32_t field, double value);
// For messages too.
std::string text(uint32_t field, std::string_view value);
std::string packed(uint32_t field, std::initializer_list<uint64_t> values);

std::string packet(const std::string& fields, uint32_t sequence = 1);
std::string packet_at(int64_t time, const std::string& fields, uint32_t sequence = 1);
std::string thread_track(uint64_t uuid, int pid, int tid, std::string_view name);
// Track events. `fields` are added to the event.
std::string begin_at(int64_t time, uint64_t track, std::string_view name, const std::string& fields = {});
std::string end_at(int64_t time, uint64_t track, const std::string& fields = {});
std::string instant_at(int64_t time, uint64_t track, std::string_view name, const std::string& fields = {});

// Through a file, as a user's trace comes. The second throws if it is refused.
Result<Store> try_trace(std::string_view bytes);
Store open_trace(std::string_view bytes);

// "NAME START..END" or "NAME @TIME", by start. An empty category matches all.
Lines slice_lines(const Store& store, std::string_view category = {});
// "PID/GROUP/NAME", in the order shown.
Lines track_lines(const Store& store);
// "NAME [UNIT] TIME=VALUE ...", in the order shown.
Lines counter_lines(const Store& store);
// "FROM>TO", sorted.
Lines arrow_lines(const Store& store);
// "KEY=VALUE", with text in quotes, of the first slice with that name.
Lines argument_lines(const Store& store, std::string_view name);
// Everything that an export must keep.
Lines store_lines(const Store& store);

}  // namespace sightline::test
