// Walks protobuf messages from strangers. A field of an unexpected wire type reads as zero or empty, where
// protozero's getters would assert. Malformed bytes throw protozero::exception.
#pragma once

#include <bit>
#include <cstdint>
#include <protozero/pbf_reader.hpp>
#include <string_view>
#include <vector>

namespace sightline::perfetto {

// Stands on one field of a message at a time: for (Field field(message); field.next();)
class Field {
 public:
  explicit Field(std::string_view message) : reader_(message.data(), message.size()) {}

  bool next();

  uint32_t number() const { return number_; }
  bool has_bytes() const { return has_bytes_; }
  std::string_view bytes() const { return bytes_; }
  uint64_t uint() const { return value_; }
  uint32_t uint32() const { return static_cast<uint32_t>(value_); }
  int64_t integer() const { return static_cast<int64_t>(value_); }
  double real() const { return std::bit_cast<double>(value_); }

  // Repeated scalars may come packed or one by one.
  void append_varints(std::vector<uint64_t>& out) const;
  void append_fixed64s(std::vector<uint64_t>& out) const;

 private:
  protozero::pbf_reader reader_;
  uint32_t number_ = 0;
  bool has_bytes_ = false;
  uint64_t value_ = 0;
  std::string_view bytes_;
};

// The last field of that number, or zero or empty.
uint64_t uint_in(std::string_view message, uint32_t number);
uint32_t uint32_in(std::string_view message, uint32_t number);
std::string_view bytes_in(std::string_view message, uint32_t number);
// All fields of that number.
std::vector<uint64_t> varints_in(std::string_view message, uint32_t number);

}  // namespace sightline::perfetto
